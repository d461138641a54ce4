"""The one reading of prose, which suggestions, conflict checks and capture all share.

    for reading in read(["oda beheaded pell and we ran"], cast.mentions):
        reading.deaths  # [Fate(Pell, "dead", …)]

It raises `ModelUnavailable` without the models: ask `pipelines.can_read` first. What a clause
means is worked out when it is first asked for, and only in English.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from enrichment.findings import Named
from enrichment.language.deeds import (
    DEAD,
    Fate,
    Handover,
    fates_in,
    fates_noted,
    handovers_in,
    is_promise,
)
from enrichment.language.grammar.clauses import Clause, clauses_of
from enrichment.language.grammar.pronouns import resolve_pronouns
from enrichment.language.grammar.tidying import Span, parsed
from enrichment.language.grammar.words import Word
from enrichment.language.ties import Link, Tie, links_in, ties_among
from prose.words import is_everyday

FindMentions = Callable[[str], Iterable[Span]]
MAYBE_POSSESSIVE = re.compile(r"(?<![Tt]he )\b(\w{3,})s (?=[a-z])")


@dataclass(frozen=True, eq=False)
class Reading:
    """Ties, fates and handovers come in every mood, so ask whether they are asserted."""

    text: str
    words: list[Word]
    language: str = "en"

    @property
    def mentions(self) -> list[Span]:
        """Names, and the pronouns that clearly stand for one. "We" is `findings.PARTY`."""
        return [(it.start, it.end, it.named) for it in self.words if it.named and not it.guessed]

    @property
    def named(self) -> list[Named]:
        return list(dict.fromkeys(named for *_, named in self.mentions))

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.words, self.language)

    @cached_property
    def links(self) -> list[Link]:
        """Every wording that joins two names, whether or not it means a tie."""
        return links_in(self.words, self.clauses) if self.language == "en" else []

    @cached_property
    def ties(self) -> list[Tie]:
        return ties_among(self.links)

    @cached_property
    def fates(self) -> list[Fate]:
        """Who is dead, and who is alive or brought back."""
        noted = list(fates_noted(self.text, self.words)) if self.language == "en" else []
        return noted or [fate for clause in self._understood for fate in fates_in(clause)]

    @property
    def deaths(self) -> list[Fate]:
        """Only those that are asserted."""
        return [it for it in self.fates if it.status == DEAD and it.clause.is_asserted]

    @cached_property
    def handovers(self) -> list[Handover]:
        return [it for clause in self._understood for it in handovers_in(clause)]

    @cached_property
    def promises(self) -> list[Clause]:
        """Only those that were made."""
        return [it for it in self._understood if it.is_asserted and is_promise(it)]

    @property
    def _understood(self) -> list[Clause]:
        return self.clauses if self.language == "en" else []


def read(
    texts: Sequence[str],
    find_mentions: FindMentions,
    language: str = "en",
    *,
    under: Mapping[int, int | None] | None = None,
) -> list[Reading]:
    """Consecutive sentences, without markup.

    `under` gives each nested bullet's parent, by index, or None if that is not among them.
    """
    sentences = parsed(texts, [_names_in(text, find_mentions) for text in texts], language)
    resolve_pronouns(sentences, under or {}, language)
    return [Reading(text, words, language) for text, words in zip(texts, sentences, strict=True)]


def _names_in(text: str, find_mentions: FindMentions) -> list[Span]:
    """Also a person's name whose apostrophe was left out."""
    spans = list(find_mentions(text))
    for found in MAYBE_POSSESSIVE.finditer(text):
        start, end = found.span(1)
        around = [span for span in spans if span[0] <= start < span[1]]
        is_own_name = any(it[2].name.endswith("s") or it[1] != end + 1 for it in around)
        if is_own_name or is_everyday(found[1].lower()):
            continue
        for a, b, named in find_mentions(found[1]):
            if b - a == end - start and named.kind == "character":
                spans = [span for span in spans if span not in around]
                spans.append((min([start, *(it[0] for it in around)]), end, named))
    return spans
