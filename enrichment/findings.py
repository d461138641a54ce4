"""What a sub-agent is given, and what it hands back. No Django here."""

from dataclasses import dataclass

from enrichment.text.sentences import Sentence

ENTITY_KINDS = (
    "character",
    "location",
    "item",
    "faction",
    "creature",
    "clue",
    "event",
    "document",
    "other",
)


@dataclass(frozen=True, slots=True)
class Named:
    """An entity, or without an `id` a name that the GM has not accepted yet."""

    name: str
    kind: str = "other"
    aliases: tuple[str, ...] = ()
    description: str = ""
    id: int | None = None


@dataclass(frozen=True, slots=True)
class KnownType:
    name: str
    inverse_name: str = ""
    label: str = ""
    inverse_label: str = ""
    symmetric: bool = False


@dataclass(frozen=True, slots=True)
class Finding:
    """A suggestion before it is checked against earlier ones and stored.

    An `entity` finding whose `target` is set offers its subject as the target's alias. A
    `description` finding adds `text`, in place of `replaces` if that is given.
    """

    kind: str
    subject: Named
    sentence: Sentence
    text: str = ""
    replaces: str = ""
    type: str = ""
    target: Named | None = None
    confidence: float = 0.7
