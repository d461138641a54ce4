"""What one call of a sub-agent, or of its rule-based twin, has to go on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

from ai.errors import ModelUnavailable
from enrichment.cast import Cast
from enrichment.findings import KnownType, Named, OpenHook
from enrichment.language.pipelines import can_read
from enrichment.language.reading import Reading, read
from enrichment.lines import Line, lines_of
from enrichment.text.packing import Batch, as_prose, sentences_in
from enrichment.text.sentences import Sentence
from prose.sentences import split_sentences
from prose.stems import content_stems

HOOK_SENTENCES = 2


@dataclass(frozen=True)
class Briefing:
    """`happened` says that the text records play. `terse` says that it is a short note, in which
    every line was worth writing down. `planned` says that it is prep or rules, where nothing has
    happened. `party` and `dead` hold entities' ids."""

    batch: Batch
    cast: Cast
    types: Sequence[KnownType] = ()
    happened: bool = True
    terse: bool = False
    language: str = "en"
    planned: bool = False
    party: Collection[int] = ()
    dead: Collection[int] = ()
    hooks: Sequence[OpenHook] = ()

    @cached_property
    def lines(self) -> list[Line]:
        """Each sentence with its reading. There are none without the models."""
        if not can_read(self.language):
            return []
        try:
            return list(lines_of(self.batch, self.cast, self.language))
        except ModelUnavailable:
            return []

    @cached_property
    def hooks_read(self) -> list[tuple[OpenHook, Reading]]:
        """Each hook with its title and each of its first sentences."""
        return [
            (hook, reading)
            for hook in self.hooks
            for reading in read(_wordings(hook), self.cast.mentions, self.language)
        ]

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_in(self.batch)

    @cached_property
    def named(self) -> list[Named]:
        return self.cast.named_in(s for part in self.batch for s in part.lead_in + part.sentences)

    @cached_property
    def stems(self) -> frozenset[str]:
        names = " ".join(named.name for named in self.named)
        return content_stems(f"{names} {as_prose(self.sentences)}")

    def as_data(self) -> dict[str, object]:
        parts = [
            ({"earlier": as_prose(part.lead_in)} if part.lead_in else {})
            | {"text": as_prose(part.sentences)}
            for part in self.batch
        ]
        return {"notes": parts}


def _wordings(hook: OpenHook) -> list[str]:
    """A title such as "Rescue Bram" is an order, which parses better with a subject."""
    order = f"We must {hook.title[:1].lower()}{hook.title[1:]}"
    return [order, hook.title, *split_sentences(hook.text)[:HOOK_SENTENCES]]
