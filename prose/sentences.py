"""Where sentences begin and end, so that each can be quoted as it stands."""

import re
from itertools import pairwise

ABBREVIATIONS = "Mr Mrs Ms Dr Prof St Mt Lt Sgt Capt vs ft incl e.g i.e"
# Before a full stop that ends no abbreviation or initial, and numbers no item of a list.
NOT_ABBREVIATED = (
    "".join(rf"(?<!\b{re.escape(short)})" for short in ABBREVIATIONS.split())
    + r"(?<!\b[A-Z])(?<!^\d)(?<!^\d\d)"
)
BREAK = re.compile(
    rf"{NOT_ABBREVIATED}\.[\"'”’»)*_]*\s+"
    # Speech goes on after its own mark: "Who goes there?" said the guard.
    r"|[!?…]\s+|[!?…][\"'”’»)*_]+\s+(?![a-z\s])"
    r"|[。！？][」』]?\s*"
    r"|\n\s*\n"
    # A single line break is wrapping, except at a list, a heading or a table's row.
    r"|\n(?=[ \t]*(?:[-*+•#>]+\s|\||\d+[.)]\s|\*\*))|^#.*\n",
    re.M,
)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    spans = []
    for start, end in pairwise([0, *(found.end() for found in BREAK.finditer(text)), len(text)]):
        piece = text[start:end]
        if any(character.isalnum() for character in piece):
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
    return spans


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
