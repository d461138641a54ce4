"""A relationship type's name, from however a model or a caller wrote it."""

import re

MAX_TYPE_CHARACTERS = 80


def type_name(wording: str) -> str:
    """ "Is located in" and "locatedIn" both give `located_in`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", wording).lower()
    words = re.findall(r"[^\W_]+", spaced)
    while len(words) > 1 and words[0] in ("is", "are", "a", "an", "the"):
        words.pop(0)
    return "_".join(words)[:MAX_TYPE_CHARACTERS]
