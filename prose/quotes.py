"""Finding a quote in the text that it was taken from."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from prose.plain import CALLOUT_MARK, HTML_TAG, LINK, plain_line
from prose.sameness import keyed_words
from prose.wikilinks import LINK_OR_EMBED
from prose.words import words_of

MIN_QUOTE_CHARACTERS = 8
MIN_LIKENESS = 88
_LINKS = re.compile(f"{LINK_OR_EMBED.pattern}|!?{LINK.pattern}")
_UNSEEN = re.compile(
    rf"(?i:{HTML_TAG.pattern})|{CALLOUT_MARK.pattern}|&#?\w{{1,32}};"
    r"|^[ \t>]*+(?:[-+*] |(?:`{3,}+|~{3,}+)[\w-]*+$)",
    re.M,
)


def find_quote(text: str, quote: str) -> tuple[int, int] | None:
    """Where `text` first has these whole words, whatever their case, punctuation and Markdown.

    The span is in `text` as it stands, and never ends inside a link.
    """
    wanted, _, _ = _letters(quote)
    letters, starts, ends = _letters(text)
    at = letters.find(wanted) if wanted else -1
    while at >= 0 and not (at in starts and at + len(wanted) in ends):
        at = letters.find(wanted, at + 1)
    if at < 0:
        return None
    start, end = starts[at], ends[at + len(wanted)]
    # A quote that was copied exactly keeps its own marks and full stop.
    exact = quote.strip()
    if 0 <= (copied := text.find(exact, max(0, end - len(exact)))) <= start:
        start, end = copied, copied + len(exact)
    for link in _LINKS.finditer(text):
        if link.start() < end and start < link.end():
            start, end = min(start, link.start()), max(end, link.end())
    return start, end


def holds_quote(text: str, quote: str) -> bool:
    return find_quote(text, quote) is not None


def likeliest_origin(sentences: Sequence[str], quote: str) -> int | None:
    """Which plain sentence holds most of a model's quote, allowing for small slips in copying."""
    wanted = " ".join(words_of(plain_line(quote, pictures=False))).casefold()
    if len(wanted) < MIN_QUOTE_CHARACTERS:
        return None
    best, best_share = None, 0.0
    for at, sentence in enumerate(sentences):
        words = " ".join(words_of(sentence)).casefold()
        shorter = min(len(words), len(wanted))
        # A short sentence turns up inside almost any invented quote.
        if shorter < len(wanted) / 3:
            continue
        share = fuzz.partial_ratio(wanted, words, score_cutoff=MIN_LIKENESS) * shorter
        if share > best_share:
            best, best_share = at, share
    return best


def _letters(text: str) -> tuple[str, dict[int, int], dict[int, int]]:
    """The words run together, and for each place where one starts or ends, the place in `text`."""
    seen = _UNSEEN.sub(lambda found: "_" * len(found[0]), _LINKS.sub(_label_alone, text))
    pieces, starts, ends, at = [], {}, {}, 0
    for word, start, end in keyed_words(seen):
        # Or "1 5" would be 15.
        pieces.append(f"{word} " if word[-1].isdigit() else word)
        starts[at] = start
        at += len(pieces[-1])
        ends[at] = end
    return "".join(pieces), starts, ends


def _label_alone(link: re.Match[str]) -> str:
    """Blanks all but a wikilink's label, or else its address, or a link's label."""
    start, end = next((link.span(group) for group in (2, 1, 3) if link[group]), (link.end(),) * 2)
    return ("_" * (start - link.start()) + link.string[start:end]).ljust(len(link[0]), "_")
