"""Reading what a model or a caller wrote as one of the campaign's relationship types."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from enrichment.findings import KnownType

MAX_TYPE_CHARACTERS = 60


class Direction(NamedTuple):
    """A type, and whether source and target must change places to use it."""

    name: str
    reverse: bool = False


def type_name(wording: str) -> str:
    """ "Is located in" and "locatedIn" both give `located_in`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", wording).lower()
    words = re.findall(r"[^\W_]+", spaced)
    while len(words) > 1 and words[0] in ("is", "are", "a", "an", "the"):
        words.pop(0)
    return "_".join(words)[:MAX_TYPE_CHARACTERS]


def directions(types: Iterable[KnownType]) -> dict[str, Direction]:
    """Every name and label of the types. A type's own name wins over another's inverse."""
    types = list(types)
    table: dict[str, Direction] = {}
    for field in ("name", "inverse_name", "label", "inverse_label"):
        for known in types:
            reverse = field.startswith("inverse") and not known.symmetric
            table.setdefault(type_name(getattr(known, field)), Direction(known.name, reverse))
    table.pop("", None)
    return table
