"""Making in a source's Markdown the edit that was made to one of its passages."""

import re

from prose.alignment import Kinship, align
from prose.plain import plain_text
from prose.splicing import Span, bare_sentences, bare_spans, without_spans
from shards.cutting import cut_markdown

# A passage lacks the comments, and sometimes the quote marks, that stand between its words.
_COMMENT = r"%%.*?%%|<!--.*?-->"
_BETWEEN = rf"(?:[\s>]|{_COMMENT})*?"
_EMPTY_COMMENT = re.compile(r"%%\s*%%|<!--\s*-->")


def with_passage_edited(written: str, old: str, new: str, *, secret: bool) -> str | None:
    """None if the passage's words cannot be told in the text, or the edit cannot be put there."""
    spans = bare_spans(old) or [(0, len(old))]
    places = _places(written, [old[start:end] for start, end in spans], secret)
    start = places[0][0] - spans[0][0] if 0 in places else -1
    if start >= 0 and written.startswith(old, start):
        return _tidied(_replaced(written, (start, start + len(old)), new), written)
    sentences = bare_sentences(new)
    kins = align([old[start:end] for start, end in spans], sentences)
    if len(kins) < len(sentences):
        return None
    heirs = {kin.old: sentences[at] for at, kin in kins.items()}
    changed = [at for at, (start, end) in enumerate(spans) if heirs.get(at) != old[start:end]]
    if not set(changed) <= places.keys():
        return None
    edited = written
    for at in sorted(changed, key=places.__getitem__, reverse=True):
        comments = re.findall(_COMMENT, written[slice(*places[at])], re.DOTALL)
        edited = _replaced(edited, places[at], " ".join([heirs.get(at, ""), *comments]).strip())
    return _tidied(edited, written)


def still_secret(written: str, formerly: str, *, unless_open_in: str = "") -> str:
    """Wrap what was secret in the former text, if it has lost the label that made it so."""
    exposed = set(_sentences_of(formerly, secret=True))
    for text in (formerly, unless_open_in) if exposed else ():
        exposed -= set(_sentences_of(text, secret=False))
    sentences = _sentences_of(written, secret=False)
    places = _places(written, sentences, secret=False) if exposed & set(sentences) else {}
    for at, (start, end) in sorted(places.items(), key=lambda item: item[1], reverse=True):
        if sentences[at] in exposed:
            written = f"{written[:start]}%%{written[start:end]}%%{written[end:]}"
    return written


def _sentences_of(written: str, *, secret: bool) -> list[str]:
    passages = (passage for passage in cut_markdown(written) if passage.secret == secret)
    return [it for passage in passages for it in bare_sentences(passage.text) or [passage.text]]


def _places(written: str, wanted: list[str], secret: bool) -> dict[int, Span]:
    """Where each stands. All the text's sentences are walked, so that a twin is not mistaken."""
    sentences = _sentences_of(written, secret=secret)
    kins = align(sentences, wanted)
    numbers = {kin.old: at for at, kin in kins.items() if kin.kinship == Kinship.SAME}
    places, cursor = {}, 0
    for number, sentence in enumerate(sentences[: max(numbers, default=-1) + 1]):
        if span := _find(written, sentence, cursor) or _find(written, sentence, 0):
            cursor = span[1]
            if number in numbers:
                places[numbers[number]] = span
    return places


def _find(written: str, sentence: str, cursor: int) -> Span | None:
    if (start := written.find(sentence, cursor)) >= 0:
        return start, start + len(sentence)
    # Short headings are cut as bold lines, so the plain words are tried too.
    for words in filter(None, (sentence, plain_text(sentence))):
        pattern = _BETWEEN.join(map(re.escape, re.findall(r"\w+|\S", words)))
        if found := re.compile(pattern, re.DOTALL).search(written, cursor):
            return found.span()
    return None


def _replaced(written: str, span: Span, new: str) -> str:
    return written[: span[0]] + new + written[span[1] :] if new else without_spans(written, [span])


def _tidied(edited: str, written: str) -> str:
    """A comment that has lost its last words goes, unless such marks were there before."""
    if _EMPTY_COMMENT.search(written):
        return edited
    return without_spans(edited, [found.span() for found in _EMPTY_COMMENT.finditer(edited)])
