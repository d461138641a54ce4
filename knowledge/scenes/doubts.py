"""What looks meant for the GM stays back when a scene is committed, as in a revealed source."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from knowledge.models import Scene
from knowledge.scenes.parts import SETTING, LorebookEntry
from shards.cutting import cut_markdown
from shards.readers.document import Passage
from shards.readers.doubt import Doubt, doubt_about, is_dialogue
from shards.readers.markdown import split_secrets
from shards.readers.syntax import escape_inline


class OwnParts(Protocol):
    in_party: bool
    view: str
    visible_state: str
    private_state: str


class Doubtful(NamedTuple):
    passage: Passage
    reason: Doubt


def doubtful_in(*texts: str) -> list[Doubtful]:
    """Among their passages that no mark makes secret."""
    return [
        Doubtful(passage, doubt)
        for text in texts
        for spoken in [is_dialogue(text)]
        for passage in cut_markdown(text)
        if not passage.secret
        if (doubt := doubt_about(passage.text, passage.headings, spoken=spoken))
    ]


def split_for_players(text: str) -> tuple[str, str]:
    """As `split_secrets`, for a part that is stored whole. What is doubtful counts as secret."""
    open_text, secret = (part.strip() for part in split_secrets(text))
    if not (doubtful := [it.passage for it in doubtful_in(open_text)]):
        return open_text, secret
    rest = [passage for passage in cut_markdown(open_text) if passage not in doubtful]
    return _joined(rest), f"{_joined(doubtful)}\n\n{secret}".strip()


def staying_back(
    scene: Scene, lorebook: Sequence[LorebookEntry], cast: Sequence[OwnParts]
) -> list[Doubtful]:
    """Of all that a player would read. What only a non-player character gets is theirs."""
    return doubtful_in(
        scene.narrative,
        *(getattr(scene, field) for field in SETTING),
        *(row.visible_state for row in cast),
        *(text for row in cast if row.in_party for text in (row.view, row.private_state)),
        *(entry.text for entry in lorebook if not entry.secret),
        scene.main_character_description,
    )


def _joined(passages: Sequence[Passage]) -> str:
    blocks: list[str] = []
    above: tuple[str, ...] = ()
    for passage in passages:
        blocks += [f"## {escape_inline(it)}" for it in passage.headings if it not in above]
        blocks.append(passage.text)
        above = passage.headings
    return "\n\n".join(blocks)
