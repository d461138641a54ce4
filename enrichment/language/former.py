"""The released word lists and name finding, in their released shapes, on the models.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from enrichment.language import names
from enrichment.language.marks import links_in, stressed_in
from enrichment.language.meanings import THINGS
from enrichment.language.pipelines import can_read, parse
from enrichment.language.senses import HEDGE, MEANING
from enrichment.text.sentences import Sentence
from prose.words import AUXILIARIES, is_past

_WORDS = {
    label: frozenset(it for it in phrases if " " not in it)
    for label, phrases in MEANING.examples.items()
}
TITLES, ANCESTRIES = _WORDS["role"], _WORDS["folk"]
NOT_NAMES = ANCESTRIES | _WORDS["rule"] | _WORDS["time"] | _WORDS["table"] | _WORDS["party"]
NOUNS_BY_KIND = {"character": TITLES | ANCESTRIES} | {it: _WORDS[it] for it in sorted(THINGS)}
KIND_OF_NOUN = {noun: kind for kind, nouns in NOUNS_BY_KIND.items() for noun in nouns}
HEDGES = frozenset(HEDGE.examples["doubt"])


@dataclass(slots=True)
class Candidate:
    name: str
    sentences: list[Sentence] = field(default_factory=list)
    votes: Counter[str] = field(default_factory=Counter)
    linked: bool = False
    mid_sentence: bool = False
    acts: bool = False
    has_article: bool = False

    @property
    def kind(self) -> str:
        return self.votes.most_common(1)[0][0] if self.votes else "other"


class Marked(NamedTuple):
    name: str
    is_link: bool
    kind: str | None


def find_candidates(
    sentences: Sequence[Sentence], known: Sequence[str], is_known: Callable[[str], bool]
) -> list[Candidate]:
    return [
        Candidate(
            it.name,
            it.sentences,
            Counter([it.kind]),
            it.linked,
            it.mid_sentence,
            it.acts,
            any(use.sentence.text[: use.start].lower().endswith("the ") for use in it.uses),
        )
        for it in names.find_candidates(sentences, known, is_known)
    ]


def marked_names(sentence: Sentence) -> Iterator[Marked]:
    yield from (Marked(it.name, True, it.kind) for it in links_in(sentence))
    yield from (Marked(name, False, None) for name in stressed_in(sentence))


def is_verb(word: str) -> bool:
    if is_past(word) or word in AUXILIARIES:
        return True
    if not (word.islower() and word.endswith("s") and can_read("en")):
        return False
    return parse([f"John {word} the town."])[0].tokens[1].pos == "VERB"
