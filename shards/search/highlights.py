"""The part of a shard that best shows why it was found."""

from collections.abc import Sequence

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from prose.plain import plain_text
from prose.sameness import squeezed
from shards.search.terms import WORD, Word, analyse, could_be_name, pieces

SNIPPET_CHARACTERS = 240
_LEAD = 60

Span = tuple[int, int]


def snippets(texts: Sequence[str], terms: set[str], language: str) -> list[SafeString]:
    """For each text, an escaped excerpt with the matching words in <mark>."""
    plain = [squeezed(plain_text(text)) for text in texts]
    words = analyse((word for text in plain for word in WORD.findall(text)), language)
    return [_excerpt(text, _matches(text, words, terms)) for text in plain]


def _matches(text: str, words: dict[str, Word], terms: set[str]) -> list[Span]:
    spans: list[Span] = []
    for match in WORD.finditer(text):
        word = words[match[0]]
        if not word.is_pieces:
            if not terms.isdisjoint(word.terms) and (not word.is_stop or could_be_name(match[0])):
                spans.append(match.span())
            continue
        for at in range(match.start(), match.end()):
            pair = text[at : min(at + 2, match.end())]
            size = len(pair) if pieces(pair)[0] in terms else int(text[at] in terms)
            if size and spans and spans[-1][1] >= at:
                spans[-1] = (spans[-1][0], max(spans[-1][1], at + size))
            elif size:
                spans.append((at, at + size))
    return spans


def _excerpt(text: str, spans: list[Span]) -> SafeString:
    def variety(first: int) -> int:
        reach = spans[first][0] + SNIPPET_CHARACTERS - _LEAD
        return len({text[a:b].lower() for a, b in spans[first : first + 30] if b <= reach})

    start = spans[max(range(len(spans)), key=variety)][0] - _LEAD if spans else 0
    start = min(start, len(text) - SNIPPET_CHARACTERS)
    start = max(text.find(" ", start, start + 20) + 1, start) if start > 0 else 0
    end = start + SNIPPET_CHARACTERS
    end = max(text.rfind(" ", end - 20, end), end - 20) if end < len(text) else len(text)
    parts, at = ["… " if start else ""], start
    for left, right in spans:
        if left >= start and right <= end:
            parts += [escape(text[at:left]), f"<mark>{escape(text[left:right])}</mark>"]
            at = right
    return mark_safe("".join([*parts, escape(text[at:end]), " …" if end < len(text) else ""]))
