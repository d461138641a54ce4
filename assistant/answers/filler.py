"""Excerpts that look like answers to a search, and tell a reader nothing."""

import re

from assistant.search.excerpts import Excerpt
from prose.words import is_number, words_of

_CONTENTS_LINE = re.compile(r"(?:\W*?(?:\[\[#[^\]]*\]\]|\[[^\]]*\]\(#[^)]*\)))+\W*")
_YAML_KEY = re.compile(r"^[ \t>-]*[a-z][a-z_-]*:(?: |$)", re.M)
_FENCE = re.compile(r"^[ \t>]*(?:```|~~~)", re.M)
_FIELD = re.compile(r"[^.:]{1,25}: ")
_SIZE_AND_TYPE = re.compile(r"(?:Tiny|Small|Medium|Large|Huge|Gargantuan) [^.,]+, [^.,]+(?:$| ·)")
LONGEST_HEADING = 2
# The share of a line's words that are numbers, from which it is one of statistics.
STATISTICS = 0.2


def is_filler(excerpt: Excerpt) -> bool:
    """A heading said again, a line of a table of contents, or raw YAML."""
    words = excerpt.window.words.rstrip(":").casefold()
    headings = (*excerpt.names, excerpt.heading, *excerpt.shard.content.headings)
    is_fenced = len(_FENCE.findall(excerpt.shard.text[: excerpt.window.start])) % 2
    return (
        words in map(str.casefold, headings)
        or bool(_CONTENTS_LINE.fullmatch(excerpt.quote))
        or len(_YAML_KEY.findall(excerpt.quote)) > (0 if is_fenced else 1)
    )


def is_bare_label(excerpt: Excerpt) -> bool:
    """A word or two under nothing, such as "Hooks". In a list they may be an answer."""
    words = excerpt.window.words.rstrip(":")
    is_short = len(words.split()) <= LONGEST_HEADING and words.replace(" ", "").isalpha()
    return is_short and words.isascii() and not (excerpt.fact or excerpt.window.label)


def is_statistics(excerpt: Excerpt) -> bool:
    words = words_of(excerpt.window.words)
    is_sentence = excerpt.window.words.endswith(".") and not is_field(excerpt)
    return bool(excerpt.window.cells or _SIZE_AND_TYPE.match(excerpt.window.words)) or (
        not is_sentence and sum(map(is_number, words)) >= STATISTICS * len(words)
    )


def is_field(excerpt: Excerpt) -> bool:
    return bool(_FIELD.match(excerpt.window.words))
