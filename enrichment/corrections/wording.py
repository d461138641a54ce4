"""Carrying a change of words over from a sentence to a fact that was read from it."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from enrichment.text.diff import unread_sentences
from enrichment.text.sentences import PassageText, sentences_of
from prose.letters import UNSPACED
from prose.plain import plain_text
from prose.sameness import same_words
from prose.sentences import sentence_spans
from prose.stems import content_stems
from prose.words import is_negation, words_of

# Each token brings the space before it, so that they can be joined in any order.
_TOKEN = re.compile(rf"\s*(?:\d+(?:[.,:/]\d+)*|[^\W{UNSPACED}]+(?:['’]\w+)*|\S)")
# Aligning takes quadratic time.
MOST_TOKENS = 1_000
# A sentence of a description with this share of its words in the quote was read from it.
READ_FROM = 0.6


class Correction(NamedTuple):
    replaces: str
    text: str


class _Hunk(NamedTuple):
    start: int
    end: int
    added: list[str]


class Change:
    """The words that differ between a quote and what now stands in its place."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = (" ".join(plain_text(it).split()) for it in (old, new))
        self._old, after = _TOKEN.findall(self.old), _TOKEN.findall(self.new)
        self._hunks = [
            _Hunk(start, end, after[new_start:new_end])
            for _, start, end, new_start, new_end in _aligned(self._old, after).get_opcodes()
            if not same_words("".join(self._old[start:end]), "".join(after[new_start:new_end]))
        ]

    @property
    def is_slight(self) -> bool:
        """Whether it changes only spelling, punctuation or markup."""
        old, new = (sentences_of([PassageText(0, it)]) for it in (self.old, self.new))
        return not unread_sentences(new, [it.words for it in old])

    @property
    def only_adds(self) -> bool:
        """Whether the new words still say all that the old ones did."""
        added = (word for hunk in self._hunks for word in words_of("".join(hunk.added)))
        keeps_all = all(hunk.start == hunk.end for hunk in self._hunks)
        return self.is_slight or (keeps_all and not any(map(is_negation, added)))

    def applied_to(self, text: str) -> str | None:
        """The text with the same words changed. None if it has them in another form."""
        tokens = _TOKEN.findall(text)
        places, edits = self._places_in(tokens), {}
        for hunk in self._hunks:
            if span := self._span_of(hunk, places, tokens):
                edits[span] = _fitted(hunk, tokens, span[0])
            elif self._bears_on(hunk, text, places):
                return None
        for (start, end), added in sorted(edits.items(), reverse=True):
            tokens[start:end] = added
        return "".join(tokens).strip()

    def correction_of(self, value: str, names: Iterable[str]) -> Correction | None:
        """Of the sentences of a fact that were read from the quote. None if they still hold."""
        given = content_stems(" ".join(names))
        changed: dict[tuple[int, int], str] = {}
        for start, end in self._spans_read(value, given):
            sentence = value[start:end]
            now = self.applied_to(sentence)
            is_paraphrase = not content_stems(sentence) - given <= content_stems(self.old)
            if now is None or (now == sentence and is_paraphrase and not self.is_slight):
                now = "" if self.new in changed.values() else self.new
            if now != sentence:
                changed[start, end] = now
        return _correction(value, changed)

    def removal_from(self, value: str, names: Iterable[str]) -> Correction | None:
        read = self._spans_read(value, content_stems(" ".join(names)))
        return _correction(value, dict.fromkeys(read, ""))

    def _spans_read(self, value: str, given: frozenset[str]) -> list[tuple[int, int]]:
        """A description has sentences from many places."""
        spans, said = sentence_spans(value), content_stems(self.old)
        if len(spans) < 2:
            return spans
        stems = {span: content_stems(value[span[0] : span[1]]) - given for span in spans}
        shares = {span: len(own & said) / max(1, len(own)) for span, own in stems.items()}
        best = max(shares.values())
        return [span for span in spans if best and shares[span] >= min(best, READ_FROM)]

    def _places_in(self, tokens: list[str]) -> dict[int, int]:
        """Where each token of the quote stands in the fact. A lone "the" is there by chance."""
        return {
            start + step: at + step
            for start, at, size in _aligned(self._old, tokens).get_matching_blocks()
            if size > 1 or content_stems("".join(tokens[at : at + size]))
            for step in range(size)
        }

    def _span_of(
        self, hunk: _Hunk, places: dict[int, int], tokens: list[str]
    ) -> tuple[int, int] | None:
        if hunk.start == hunk.end:
            # Words that are put before the fact's first are no part of it.
            at = places.get(hunk.start)
            return (at, at) if at and places.get(hunk.start - 1) in (None, at - 1) else None
        size = hunk.end - hunk.start
        first = places.get(hunk.start)
        if first is not None and places.get(hunk.end - 1) == first + size - 1:
            return first, first + size
        # The fact may tell it in another order.
        wanted = _keys(self._old[hunk.start : hunk.end])
        there, here = _starts(wanted, _keys(self._old)), _starts(wanted, _keys(tokens))
        is_telling = len(there) == len(here) == 1 and content_stems(" ".join(wanted))
        return (here[0], here[0] + size) if is_telling else None

    def _bears_on(self, hunk: _Hunk, text: str, places: dict[int, int]) -> bool:
        removed = "".join(self._old[hunk.start : hunk.end])
        lost = content_stems(removed) - content_stems(self.new)
        denials = sum(map(is_negation, words_of(f"{removed} {''.join(hunk.added)}")))
        is_denied = denials % 2 == 1 and hunk.start <= max(places, default=hunk.start)
        return is_denied or bool(lost & content_stems(text))


def _correction(value: str, changed: dict[tuple[int, int], str]) -> Correction | None:
    """One stretch of the value that covers all the changed sentences, and what it becomes."""
    if not changed:
        return None
    first, last = min(changed)[0], max(changed)[1]
    text = value[:last]
    for (start, end), now in sorted(changed.items(), reverse=True):
        text = text[:start] + now + text[end:]
    return Correction(value[first:last], text[first:].strip())


def _keys(tokens: list[str]) -> list[str]:
    return [token.strip().casefold().replace("’", "'") for token in tokens]


def _aligned(one: list[str], other: list[str]) -> SequenceMatcher[str]:
    is_long = max(len(one), len(other)) > MOST_TOKENS
    return SequenceMatcher(None, _keys(one), _keys(other), autojunk=is_long)


def _starts(run: list[str], keys: list[str]) -> list[int]:
    return [at for at in range(len(keys)) if keys[at : at + len(run)] == run]


def _fitted(hunk: _Hunk, tokens: list[str], at: int) -> list[str]:
    """The added tokens, with a space and a capital as their place in the fact calls for."""
    if not hunk.added:
        return []
    first, *rest = hunk.added
    if at == 0 and tokens[0][0].isupper():
        first = first.lstrip()[0].upper() + first.lstrip()[1:]
    elif hunk.start == 0 and tokens[at][0].isspace():
        first = f" {first}"
    return [first, *rest]
