"""Finding entities in a text as people write them: in lower case, cut short or misspelt."""

import re
from collections.abc import Iterator
from functools import cached_property

from ai.errors import ModelUnavailable
from enrichment.findings import Named
from enrichment.language.candidates import overlaps
from enrichment.language.grammar.tidying import Span
from enrichment.language.grammar.words import NOUNS
from enrichment.language.namesakes import bare_words, only_one
from enrichment.language.pipelines import can_read, parse
from enrichment.language.register import Register
from enrichment.language.spans import CONTRACTION, TOKEN, opens_clause
from prose.names import NameFinder, loose_key
from prose.spellings import without_article
from prose.words import FUNCTION_WORDS, is_everyday, is_word


class MentionFinder:
    """`is_hurried` says that the writer skips capitals, so that "biscuit" may be Biscuit."""

    def __init__(self, register: Register, language: str, *, is_hurried: bool) -> None:
        self._register, self._language, self._is_hurried = register, language, is_hurried
        spellings = ((without_article(name), named) for name, named in register.spellings)
        self._exact = NameFinder(spellings, language)

    def find(self, text: str, settled: list[Span]) -> list[Span]:
        """In order. `settled` are mentions that are beyond doubt, as links are."""
        spans = list(settled)

        def is_free(start: int, end: int) -> bool:
            return not overlaps((start, end), [span[:2] for span in spans])

        spans += [span for span in self._exact.find(text) if is_free(*span[:2])]
        may_be_small = self._language == "en" and (self._is_hurried or text[:1].islower())
        for start, end, named in self._in_lower_case.find(text) if may_be_small else []:
            if is_free(start, end) and self._stands_as_a_name(text, start, end, named):
                spans.append((start, end, named))
        for word in TOKEN.finditer(text):
            start, end = word.start(), word.start() + len(CONTRACTION.sub("", word[0]))
            if is_free(start, end) and (meant := self._meant(text, start, end, may_be_small)):
                spans.append((start, end, meant))
        return list(_joined(text, sorted(spans, key=lambda span: span[0])))

    @cached_property
    def _in_lower_case(self) -> NameFinder[Named]:
        spellings = self._register.spellings
        return NameFinder((without_article(name).lower(), named) for name, named in spellings)

    def _meant(self, text: str, start: int, end: int, may_be_small: bool) -> Named | None:
        """Who one word means, if it is a part of a name, a nickname or a slip."""
        written = text[start:end]
        word, register = loose_key(written), self._register
        if len(word) < 3 or word in FUNCTION_WORDS or " " in word:
            return None
        is_capitalised = written[0].isupper()
        if self._language != "en":
            return only_one(register.short_for(word)) if is_capitalised else None
        if not is_word(written):
            meant = register.called(word) or register.short_for(word)
            if meant:
                return only_one(meant)
            is_plural = text[:start].lower().endswith("the ")
            return register.misspelt_as(word) or (None if is_plural else register.possessing(word))
        if register.called(word) or not (is_capitalised or may_be_small):
            return None
        named = only_one(register.short_for(word))
        if named is None or (is_everyday(word) and word != bare_words(named.name)[0]):
            return None
        if not is_capitalised or (is_everyday(word) and opens_clause(text, start)):
            is_part = word in bare_words(named.name)
            return named if is_part and self._stands_as_a_name(text, start, end, named) else None
        return None if is_everyday(word) and re.match(" [A-Z]", text[end:]) else named

    def _stands_as_a_name(self, text: str, start: int, end: int, named: Named) -> bool:
        """Biscuit is in "biscuit bit him", and is not in "he ate a biscuit"."""
        written = text[start:end]
        if " " in written or not is_word(written):
            return True
        if not written.islower() and not opens_clause(text, start):
            return False
        before = text[:start].lower()
        if without_article(named.name) != named.name:
            return before.endswith("the ") and not is_everyday(written)
        if re.search(r"\b(?:an?|the|some|no|all|his|her|its|our|my|their) $|'s $|\d $", before):
            return False
        if not can_read("en"):
            return not is_everyday(written)
        try:
            (parsed,) = parse([text[:start] + written.capitalize() + text[end:]])
        except ModelUnavailable:
            return False
        at = next((n for n, it in enumerate(parsed.tokens) if it.start == start), 0)
        token, deps = parsed.tokens[at], {it.dep for it in parsed.tokens if it.head == at}
        if not is_everyday(written):
            return token.dep in ("nsubj", "poss") or not deps & {"det", "nummod", "nsubj", "aux"}
        acts = token.dep in ("nsubj", "nsubjpass", "poss", "conj", "dative")
        return token.pos in NOUNS and acts and not deps & {"det", "amod", "prep"}


def _joined(text: str, spans: list[Span]) -> Iterator[Span]:
    """ "Ilse" and the misspelt "Vran" beside it are one mention."""
    held: Span | None = None
    for span in spans:
        if held and held[2] == span[2] and text[held[1] : span[0]] == " ":
            span = (held[0], span[1], span[2])
        elif held:
            yield held
        held = span
    if held:
        yield held
