"""Measuring text in tokens, and cutting it to size without losing any."""

import json
import re
from typing import Any

from prose.sentences import BREAK

# No tokenizer fits every model. Three bytes a token overestimates English by a third, and is
# about right for Cyrillic and Japanese.
BYTES_PER_TOKEN = 3
# Best first: paragraphs, lines, sentences, words.
BREAKS = (re.compile(r"\n\n+"), re.compile(r"\n"), BREAK, re.compile(r"\s+"))


def as_json(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"), default=str)


def count_tokens(data: Any) -> int:
    """A cautious estimate for text, or anything else, once it is JSON in a prompt."""
    return -(-len(as_json(data).encode("utf-8", "replace")) // BYTES_PER_TOKEN)


def split_to_fit(text: str, tokens: int) -> list[str]:
    """Pieces of at most `tokens`, cut at the best breaks. Joined, they are the text again."""
    pieces = []
    start = 0
    while start < len(text):
        piece = text[start : start + max(1, tokens * BYTES_PER_TOKEN)]
        while (size := count_tokens(piece)) > tokens and len(piece) > 1:
            piece = piece[: max(1, len(piece) * tokens // size)]
        if start + len(piece) < len(text):
            piece = piece[: _last_break(piece)]
        pieces.append(piece)
        start += len(piece)
    return pieces


def _last_break(piece: str) -> int:
    for mark in BREAKS:
        if ends := [found.end() for found in mark.finditer(piece, len(piece) // 3)]:
            return ends[-1]
    return len(piece)
