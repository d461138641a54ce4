"""Which of a query's words an excerpt has, under any spelling and by any of a page's names."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from assistant.search.excerpts import Excerpt
from assistant.search.finding import Found
from campaigns.viewpoints import Viewpoint
from knowledge.changes.status import STATUSES
from knowledge.directory import directory_of
from knowledge.models import FactKind
from prose.letters import UNSPACED, fold
from shards.search.terms import WORD, analyse

# The reranker reads the query again with each excerpt, and both must fit its window.
LONGEST_QUERY = 300

_CAPITALISED = re.compile(r"(?<=[^\W\dA-Z] )[^\W\da-z][^\W_]+")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def is_written_as_a_name(word: str, question: str, language: str) -> bool:
    """Capitals mark names only in a question that is otherwise in lower case."""
    marks_names = language != "de" and any(it.islower() for it in question.split())
    return marks_names and word.istitle() and bool(re.search(rf"[\w,] {re.escape(word)}", question))


class Asked:
    """A query, with all that is needed to compare it with these excerpts and no others."""

    def __init__(
        self, viewpoint: Viewpoint, query: str, found: Found, excerpts: Sequence[Excerpt]
    ) -> None:
        self.query, self.words = query, found.words
        self._language = viewpoint.campaign.language
        self.mentions = directory_of(viewpoint).mentions(query)
        places: dict[str, set[int]] = {}
        for at, word in enumerate(self.words):
            for term in word.terms:
                places.setdefault(term, set()).add(at)
        texts = {text for it in excerpts for text in (it.window.in_full, it.place, *it.names)}
        spelt = {text: set(WORD.findall(text)) for text in texts}
        # A stem begins as its word does, so few words need stemming.
        beginnings = {term[:2] for term in places}
        likely = {
            w
            for w in set().union(*spelt.values())
            if fold(w)[:2] in beginnings or _UNSPACED.match(w)
        }
        self._places_of = {
            word: set().union(*(places.get(term, ()) for term in analysed.terms))
            for word, analysed in analyse(likely, viewpoint.campaign.language).items()
        }
        self._places_in = {text: self._places_among(words) for text, words in spelt.items()}
        self._mid_sentence = {word for text in texts for word in _CAPITALISED.findall(text)}
        self._pages = {it.page for it in excerpts if it.subject or len(spelt[it.page]) == 1}
        self._mid_sentence |= {word for page in self._pages for word in spelt[page]}
        self._weight = sum(word.rarity for word in self.words) or 1

    @cached_property
    def spelt_out(self) -> str:
        """The query, with each misspelt word as canon spells it."""
        query = self.query
        for at, word in enumerate(self.words):
            spellings = [it for it, places in self._places_of.items() if at in places]
            if word.guessed and spellings:
                meant = min(spellings, key=lambda it: (abs(len(it) - len(word.typed)), it))
                query = re.sub(rf"\b{re.escape(word.typed)}\b", meant, query)
        return query[:LONGEST_QUERY]

    def held_by(self, excerpt: Excerpt, *, alone: bool = False) -> set[int]:
        """The places in `words` of those that it has, in itself or else in its page and heading."""
        texts = [excerpt.window.in_full, *([] if alone else [excerpt.place, *excerpt.names])]
        held = set().union(*(self._places_in[text] for text in texts))
        for name, _ in self._other_names(excerpt):
            held |= {at for at, word in enumerate(self.words) if word.typed in name}
        return held

    def share_in(self, excerpt: Excerpt, *, alone: bool = False) -> float:
        held = self.held_by(excerpt, alone=alone)
        return sum(self.words[at].rarity for at in held) / self._weight

    @cached_property
    def names(self) -> set[int]:
        """The places of the words that canon writes only with a capital."""
        spellings = [(word, at) for word, places in self._places_of.items() for at in places]
        ordinary = {at for word, at in spellings if not word[0].isupper()}
        named = {at for word, at in spellings if word in self._mid_sentence} - ordinary
        if self._language == "de":  # where every noun has one
            return {at for at in named if any(at in self._places_in[it] for it in self._pages)}
        typed = [word.typed for word in self.words]
        if any(is_written_as_a_name(word, self.query, self._language) for word in typed):
            # Whoever asks for "Odo's brother" does not mean Brother Anselm.
            return {at for at in named if not typed[at].islower()}
        return named

    @property
    def is_possessive(self) -> bool:
        """Whether it asks for something of someone's, as "Odo's wife" does."""
        return any(re.search(rf"{self.words[at].typed}['’]s\b", self.query) for at in self.names)

    def detail_in(self, excerpt: Excerpt) -> float:
        """Its share of the words that are no names. One that canon lacks weighs as the rarest."""
        rarest = max((word.rarity for word in self.words), default=0) or 1
        weights = {
            at: word.rarity or rarest for at, word in enumerate(self.words) if at not in self.names
        }
        held = sum(weights.get(at, 0) for at in self.held_by(excerpt))
        return held / sum(weights.values()) if weights else 1

    def is_about_someone_else(self, excerpt: Excerpt) -> bool:
        """Whether the query has names, and neither the excerpt's page nor its passage has any."""
        in_passage = self._places_among(WORD.findall(excerpt.shard.text))
        return bool(self.names) and self.names.isdisjoint(self.held_by(excerpt) | in_passage)

    def naming(self, excerpt: Excerpt) -> set[int]:
        """The places of the words that are in its page's name."""
        return self._places_in[excerpt.page]

    @property
    def names_a_stranger(self) -> bool:
        unknown = (word.typed for word in self.words if not word.rarity)
        return any(is_written_as_a_name(word, self.query, self._language) for word in unknown)

    def phrases_of(self, typed: Sequence[str]) -> list[str]:
        """These words of the query, with those that stand side by side in it as one phrase."""
        phrases: list[str] = []
        for word in typed:
            if phrases and f"{phrases[-1]} {word}" in self.query:
                phrases[-1] += f" {word}"
            else:
                phrases.append(word)
        return phrases

    def telling_words(self, excerpt: Excerpt) -> list[str]:
        """Its own spellings of the query's words."""
        words = dict.fromkeys(WORD.findall(excerpt.window.words))
        held = [word for word in words if self._places_of.get(word)]
        # A script without spaces is matched, and so marked, by pairs of characters.
        return held and [
            *(word for word in held if not _UNSPACED.match(word)),
            *(it.typed for it in self.words if _UNSPACED.match(it.typed)),
        ]

    def with_its_place(self, excerpt: Excerpt) -> str:
        """What the reranker reads: the page, with any alias that the query uses, then the rest."""
        named = self._places_in[excerpt.page]
        aliases = [it for it in excerpt.names[1:] if self._places_in[it] - named][:2]
        page = f"{excerpt.page} ({', '.join(aliases)})" if aliases else excerpt.page
        words = excerpt.window.in_full
        for name, written in self._other_names(excerpt):
            words = words.replace(written, f"{written} ({name})", 1)
        place = (page + excerpt.place.removeprefix(excerpt.page)).replace(" ›", ",")
        return f"{place}: {words}" if place else words

    def may_be_answered_by(self, excerpt: Excerpt) -> bool:
        """That someone is alive answers only the question whether they are."""
        fact = excerpt.fact
        if fact is None or fact.kind != FactKind.STATUS or fact.value.lower() != STATUSES[0]:
            return True
        return any(word.typed.lower() in (*STATUSES, FactKind.STATUS) for word in self.words)

    def _places_among(self, words: Iterable[str]) -> set[int]:
        return set().union(*(self._places_of.get(word, ()) for word in words))

    def _other_names(self, excerpt: Excerpt) -> list[tuple[str, str]]:
        """Each name in the query whose bearer the excerpt calls something else, and that name."""
        words, pairs = excerpt.window.words, []
        for mention in self.mentions:
            typed = self.query[mention.start : mention.end]
            if mention.entity != excerpt.subject and typed.casefold() not in words.casefold():
                pairs += [(typed, name) for name in mention.entity.names if name in words][:1]
        return pairs
