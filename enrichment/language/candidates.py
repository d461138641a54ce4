"""Gathering a source's possible names, each with the places where it stands."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ai.parsing import Parse
from enrichment.language.marks import links_in, stressed_in
from enrichment.language.spans import (
    Bounds,
    capitalised_spans,
    labelled_spans,
    lower_case_spans,
    opens_clause,
)
from enrichment.text.sentences import Sentence
from prose.names import NameFinder, loose_key
from prose.spellings import without_article
from prose.words import is_word

# A comment, a callout's kind, a tag and the key of a Dataview field are no prose.
MACHINERY = re.compile(r"<!--.*?-->|\[![^\]]*\]|\b[\w-]+::|(?<!\S)#[\w/-]+")
# Fewer capitals than this inside a sentence, on average, and the writer does without them.
FEW_CAPITALS = 0.2


class Use(NamedTuple):
    sentence: Sentence
    start: int
    end: int
    parse: Parse | None = None

    @property
    def written(self) -> str:
        return self.sentence.text[self.start : self.end]


@dataclass(slots=True)
class Candidate:
    """A name, and what the source shows about it."""

    name: str
    uses: list[Use] = field(default_factory=list)
    linked: bool = False
    kind: str = "other"
    chance: float = 1.0  # that it is a name at all
    is_spell: bool = False

    @property
    def sentences(self) -> list[Sentence]:
        return [use.sentence for use in self.uses]

    @property
    def acts(self) -> bool:
        """Whether it is the subject of a verb anywhere."""
        tokens = ((it, use) for use in self.uses if use.parse for it in use.parse.tokens)
        return any(it.end == use.end and it.dep == "nsubj" for it, use in tokens)

    @property
    def mid_sentence(self) -> bool:
        return any(not opens_clause(use.sentence.text, use.start) for use in self.uses)


def skips_capitals(sentences: Sequence[Sentence]) -> bool:
    """Whether these are notes typed in a hurry, where a name need not have a capital."""
    prose = [sentence for sentence in sentences if not sentence.heading]
    capitals = sum(map(_has_inner_capital, prose))
    opens_small = sum(sentence.text[0].islower() for sentence in prose)
    return opens_small > len(prose) / 4 and capitals < FEW_CAPITALS * len(prose) + opens_small / 4


def is_hurried_line(sentence: Sentence) -> bool:
    """One line may be typed in a hurry, however careful the rest of its source is."""
    return sentence.text[0].islower() and not _has_inner_capital(sentence)


def _has_inner_capital(sentence: Sentence) -> bool:
    linked = [(link.start, link.end) for link in links_in(sentence)]
    inner = (it.span() for it in re.finditer(r"(?<=[a-z,] )[A-Z][a-z]", sentence.text))
    return any(not overlaps(span, linked) for span in inner)


def overlaps(span: Bounds, others: Sequence[Bounds]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)


def gather(
    sentences: Sequence[Sentence],
    parses: Sequence[Parse | None],
    known: Sequence[str],
    is_known: Callable[[str], bool],
    language: str = "en",
) -> list[Candidate]:
    """All that is written like a name or linked, and is not known."""
    linked = {loose_key(link.name): link.name for it in sentences for link in links_in(it)}
    elsewhere = {*_standing_alone(sentences), *linked}
    all_hurried = skips_capitals(sentences)

    def stands_alone(words: str) -> bool:
        return is_known(words) or loose_key(words) in elsewhere

    stressed = [
        name
        for sentence in sentences
        for name in stressed_in(sentence)
        if " and " not in name or not any(map(is_known, name.split(" and ")))
    ]
    whole = [*known, *stressed, *linked.values()]
    finder = NameFinder(((without_article(name), loose_key(name)) for name in whole), language)
    found: dict[str, Candidate] = {}
    for sentence, parse in zip(sentences, parses, strict=True):
        text = sentence.text
        spans = {(it.start, it.end): loose_key(it.name) for it in links_in(sentence)}
        closed = [*spans, *(it.span() for it in MACHINERY.finditer(text))]
        closed += [(0, len(label[1]))] if (label := _label_of(sentence)) else []
        text = _blanked(text, closed)
        written = finder.find(text)
        is_hurried = language == "en" and (all_hurried or is_hurried_line(sentence))
        for start, end in _spans(text, parse, language, stands_alone, is_hurried=is_hurried):
            written.append((start, end, loose_key(text[start:end])))
        for start, end, key in sorted(written, key=lambda it: it[0] - it[1]):
            if not overlaps((start, end), [*closed, *spans]):
                spans[start, end] = key
        for (start, end), key in sorted(spans.items()):
            if not is_known(key):
                name = linked.get(key) or text[start:end]
                candidate = found.setdefault(key, Candidate(name, linked=key in linked))
                candidate.uses.append(Use(sentence, start, end, parse))
                if candidate.name.islower() and not candidate.linked:
                    candidate.name = name
    return list(found.values())


def _label_of(sentence: Sentence) -> re.Match[str] | None:
    """As in "**Owner** Ilse Varn"."""
    label = re.match(r"\*\*(\w+)\*\* +[\[A-Z]", sentence.raw)
    return label if label and is_word(label[1]) else None


def _blanked(text: str, spans: Sequence[Bounds]) -> str:
    """So that a name beside one of these is not run together with it."""
    for start, end in spans:
        text = text[:start] + "·" * (end - start) + text[end:]
    return text


def _standing_alone(sentences: Sequence[Sentence]) -> Iterator[str]:
    """What is capitalised by choice somewhere, or acts with no other capital beside it."""
    for text in (sentence.text for sentence in sentences):
        for run in re.finditer(r"[A-Z][\w'-]*(?: [A-Z][\w'-]*)*", text):
            goes_on = re.match(r" (?:of |of the |the )[A-Z]", text[run.end() :])
            if not goes_on and (" " not in run[0] or not opens_clause(text, run.start())):
                yield loose_key(run[0].removesuffix("'s"))


def _spans(
    text: str,
    parse: Parse | None,
    language: str,
    stands_alone: Callable[[str], bool],
    *,
    is_hurried: bool,
) -> Iterator[Bounds]:
    if parse and language != "en":
        yield from ((start, end) for start, end, _ in labelled_spans(parse))
        return
    yield from capitalised_spans(text, parse, stands_alone)
    if parse and is_hurried:
        yield from lower_case_spans(text, parse)
