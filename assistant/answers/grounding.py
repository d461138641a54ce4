"""Checking a model's reply, sentence by sentence, against the passages that it was given."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from assistant.answers.answer import (
    NOTHING_IN_CANON,
    Answer,
    Citation,
    Part,
    Passage,
    without_marks,
)
from assistant.answers.support import POINTED_SUPPORT, UNPOINTED_SUPPORT, is_borne_out, supporting
from prose.quotes import find_quote
from prose.sentences import sentence_spans
from prose.stems import stems

# What a model is told to write when the passages do not answer.
SILENCE = "NOT IN CANON"
REFERENCE = re.compile(
    r" ?\[(?P<numbers>\d{1,3}(?:, ?\d{1,3})*)(?:\s*[:,]\s*(?P<quote>[^\]\n]{1,1000}))?\](?!\()"
)
LONE_REFERENCE = re.compile(
    r"^(?:(?P<item>\d\d?)[.):] *)?\[(?P<number>\d{1,3}): *(?P<words>[^\]\n]+)\]\.? *$", re.M
)
UNFINISHED = re.compile(r" ?\[(?:\d[^\]\n]*)?\Z|\bNOT(?: IN?(?: C[ANO]*)?)?\Z")
QUOTED = re.compile(r"[\"“«]([^\"“”«»]{20,})[\"”»]")
NAME_OR_NUMBER = re.compile(r"(?<=[\w,] )[A-Z]\w+|\d+")
SHORTEST_QUOTE = 12


@dataclass
class _Sentence:
    text: str  # With the space after it, so that lists and paragraphs keep their shape.
    is_cited: bool


def ground(reply: str, passages: Sequence[Passage]) -> Answer:
    """Passages are numbered from 1. A reference that does not hold is dropped, never shown."""
    answer = Answer(by_model=True)
    is_silent = SILENCE in reply
    reply = UNFINISHED.sub("", without_marks(re.sub(rf"\**{SILENCE}[.:]?\**", "", reply))).strip()
    reply = LONE_REFERENCE.sub(lambda found: _unwrapped(found, passages), reply)
    text, references = _lift_references(reply)
    starts = [start for start, _ in sentence_spans(text)]
    checked = []
    for start, end in pairwise([0, *starts[1:], len(text)] if starts else []):
        said = text[start:end].rstrip()
        own = [reference for at, reference in references if start < at <= end]
        marks = [answer.cite(citation) for citation in _citations(said, own, passages)]
        space = text[start + len(said) : end]
        checked.append(_Sentence(said + "".join(dict.fromkeys(marks)) + space, bool(marks)))

    # "Two people know:" and "Yes." claim nothing by themselves, and go with what follows.
    for sentence, following in reversed(list(pairwise(checked))):
        words = sentence.text.strip()
        if following.is_cited and re.fullmatch(r"(?:Yes|No)\W*|.{0,60}:\**", words):
            sentence.is_cited = True
    if is_silent and not answer.citations:
        answer.parts.append(Part("remark", NOTHING_IN_CANON))
    for is_cited, run in groupby(checked, lambda sentence: sentence.is_cited):
        words = "".join(sentence.text for sentence in run).strip()
        answer.parts.append(Part("cited" if is_cited else "invented", words))
    return answer


def _unwrapped(lone: re.Match[str], passages: Sequence[Passage]) -> str:
    """Small models put what they have to say inside the brackets, where it would be lost."""
    words = lone["words"].strip('"“” ')
    if not _quoted(words, passages):
        return f"{lone['item'] or lone['number']}. {words}"
    return (
        f"“{words}” {lone[0][lone[0].index('[') :]}"
        if lone["item"] or not lone.start()
        else lone[0]
    )


def _lift_references(reply: str) -> tuple[str, list[tuple[int, re.Match[str]]]]:
    """The reply without its references, and where in that each stood."""
    text, references, taken = "", [], 0
    for reference in REFERENCE.finditer(reply):
        text += reply[taken : reference.start()]
        references.append((len(text.rstrip()) or 1, reference))
        taken = reference.end()
    return text + reply[taken:], references


def _citations(
    sentence: str, references: list[re.Match[str]], passages: Sequence[Passage]
) -> list[Citation]:
    found: list[Citation | None] = []
    for reference in references:
        numbers = map(int, reference["numbers"].split(","))
        named = [passages[number - 1] for number in numbers if 0 < number <= len(passages)]
        if reference["quote"]:
            found.append(_quoted(reference["quote"], named))
        else:
            found += [supporting(sentence, [passage], POINTED_SUPPORT) for passage in named]
    if not references:
        # Small models ignore the format, but often quote, or keep close to a passage.
        found = [_quoted(quote, passages) for quote in QUOTED.findall(sentence)]
        found = found or [supporting(sentence, passages, UNPOINTED_SUPPORT)]
    citations = [citation for citation in found if citation]
    return citations if citations and is_borne_out(sentence, citations) else []


def _quoted(quote: str, passages: Sequence[Passage]) -> Citation | None:
    pieces = [piece for piece in re.split(r"…|\.\.\.", quote) if stems(piece)]
    for passage in passages:
        spans = [span for piece in pieces if (span := find_quote(passage.text, piece))]
        if spans and len(spans) == len(pieces):
            start, end = min(spans)[0], max(spans)[1]
            if end - start < SHORTEST_QUOTE:  # A word or two proves nothing without its sentence.
                around = [
                    it for it in sentence_spans(passage.text) if it[0] < end and it[1] > start
                ]
                start, end = around[0][0], around[-1][1]
            return Citation(passage, passage.text[start:end])
    return None
