"""The one neutral type that every reader returns."""

from dataclasses import dataclass, field
from typing import Literal

from campaigns.errors import BadInput

BlockKind = Literal["heading", "paragraph", "list", "table", "quote", "code"]


class UnreadableFile(BadInput):
    """The message names the cause and says what to do about it."""


@dataclass(frozen=True, slots=True)
class Block:
    """A heading's plain words, or any other block as Markdown."""

    kind: BlockKind
    text: str
    level: int = 0
    page: int | None = None
    secret: bool = False


@dataclass(slots=True)
class Document:
    format: str
    blocks: list[Block]
    title: str = ""
    pages: int | None = None
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Passage:
    """A verbatim stretch of a document, ready to become a shard."""

    text: str
    headings: tuple[str, ...] = ()
    page: int | None = None
    secret: bool = False
    entity_type: str = "lore"
    confidence: float = 1.0
    flags: tuple[str, ...] = ()
