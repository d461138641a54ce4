"""What each part of the demo is given."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from django.contrib.auth.models import User

from campaigns.models import Campaign, Source
from campaigns.moments import moment_at
from shards.placements import datasets_named, reveal_shards, reveal_source

DATA = Path(__file__).parent / "data"
_WRAPPED = re.compile(r"(?<!\n)\n(?:> |  )?(?!\d\. )(?=[\w*\"])")


@cache
def read_data(name: str) -> dict[str, Any]:
    return yaml.safe_load((DATA / f"{name}.yaml").read_text("utf-8"))


def unwrapped(text: str) -> str:
    """The files wrap their lines, and Canonkeep would show each break."""
    # Every other part is the first line of a callout, which must stay a line of its own.
    parts = re.split(r"(> \[!.*\n)", text)
    return "".join(p if at % 2 else _WRAPPED.sub(" ", p) for at, p in enumerate(parts)).strip()


@dataclass
class Demo:
    campaign: Campaign
    gm: User
    # Ids by name, and sources by title.
    entities: dict[str, int] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)

    def tell(self, shard_ids: Iterable[int], session: int, to: Sequence[str] = ()) -> None:
        """Reveal to the characters named, or else to the party."""
        datasets = [self.entities[name] for name in to] or self._party()
        reveal_shards(
            self.campaign, shard_ids, datasets, moment=_start_of(session), keep_earlier=True
        )

    def keep(self, source: Source, known: int | None) -> None:
        self.sources[source.title] = source
        if known is not None:
            reveal_source(source, self._party(), moment=_start_of(known))

    def _party(self) -> list[int]:
        return datasets_named(self.campaign, ["main"])


def _start_of(session: int) -> int | None:
    return moment_at(session, 0) if session else None
