"""What a sentence says that someone or something is, as opposed to what they did."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enrichment.findings import Named
from enrichment.language.lexicon import STATES, TRAIT_VERBS, is_past, is_verb
from enrichment.language.phrases import (
    ADVERBS,
    ARTICLE,
    as_sentence,
    first_clause,
    is_asserted,
    noun_phrase,
    phrase_kind,
)
from enrichment.rules.reading import ASIDE, CLAUSE_START, SLOT, SLOTS, THE_SLOT, Reading
from prose.words import FUNCTION_WORDS, word_set, words_of

MAX_WORDS = 28
OWNED = rf"(?:{ARTICLE}|{SLOT}'s)"
APPOSITIVE = re.compile(rf"(?P<who>{SLOTS})[\"”]?(?:,[\"”]? | \(| [-–—]+ |: )(?={OWNED} )")
# "Ilse Varn, smuggler and poet", and "the harbour master, Ilse Varn,".
BARE_APPOSITIVE = re.compile(rf"(?P<who>{SLOT}), (?P<what>[a-z]+(?:, [a-z]+)*,? and [a-z]+)[.,\"”]")
ROLE_FIRST = re.compile(rf"{CLAUSE_START}(?P<what>[Tt]he (?:[a-z-]+ )?[a-z-]+), (?P<who>{SLOT}),")
NAMED_AS = re.compile(
    rf"\b(?P<what>[Aa]n? (?:[a-z'-]+,? ){{0,3}}[a-z'-]+) "
    rf"(?:named|called|known as) \"?(?P<who>{THE_SLOT})"
)
DESCRIBED = re.compile(rf"\bdescribe[sd] (?P<who>{THE_SLOT}) as (?={ARTICLE} )")
SAID_OF = re.compile(rf"{CLAUSE_START}(?P<who>{THE_SLOT}){ASIDE} (?=[a-z])")
BEING = re.compile(
    rf"{ADVERBS}(?:is|was|became|has become|has been|turned out to be|turns out to be) "
    rf"(?P<denial>no longer |not )?{ADVERBS}"
)
LOOKS = re.compile(
    r"(?:has|had|lost|is missing) (?:[\w'-]+,? ){0,4}"
    r"(?:scars?|tattoos?|hair|beard|eyes?|limp|accent|voice|arm|leg|fingers?|teeth|grudge|debt)\b"
    r"|(?:is|was) (?:wearing|dressed in)\b"
)
CHANGED = re.compile(
    r"is now (?:under|without|closed|home to|known|wanted|at war|in (?:ruins|debt))\b"
)
CORRECTS = re.compile(r"\b(?:no longer|actually|really|in fact|turn(?:ed|s) out)\b|, not\b")
PASSING_WORDS = word_set("you your i me my we our us here today tonight")


class Portrait(NamedTuple):
    """One that `introduces` says what kind of thing its subject is."""

    subject: Named
    text: str
    introduces: bool = False
    corrects: bool = False


def portraits(reading: Reading) -> Iterator[Portrait]:
    for start, portrait in (*_introductions(reading), *_statements(reading)):
        words = [word.lower() for word in words_of(portrait.text)]
        is_lasting = not PASSING_WORDS.intersection(words) and words[-1] not in FUNCTION_WORDS
        if is_lasting and len(words) <= MAX_WORDS and is_asserted(reading.text, start):
            yield portrait


def _introductions(reading: Reading) -> Iterator[tuple[int, Portrait]]:
    text = reading.text
    for match in (*APPOSITIVE.finditer(text), *DESCRIBED.finditer(text)):
        phrase = noun_phrase(text[match.end() :])
        subjects = reading.named(match["who"])
        is_plural = len(subjects) > 1 and re.match(r"the \w+s of\b", phrase)
        if is_plural:
            phrase = re.sub(r"^the (\w+s) of", r"one of the \1 of", phrase)
        for subject in subjects if is_plural else subjects[-1:]:
            if is_plural or (_fits(phrase, subject) and not _is_more(phrase)):
                yield match.start(), Portrait(subject, as_sentence(reading.spell(phrase)), True)
    for match in (
        m for form in (NAMED_AS, BARE_APPOSITIVE, ROLE_FIRST) for m in form.finditer(text)
    ):
        (subject,) = reading.named(match["who"])
        if _fits(match["what"], subject):
            yield match.start(), Portrait(subject, as_sentence(match["what"]), True)


def _statements(reading: Reading) -> Iterator[tuple[int, Portrait]]:
    for match in SAID_OF.finditer(reading.text):
        (subject,) = reading.named(match["who"])
        rest = reading.text[match.end() :]
        said = first_clause(re.sub(r" \([^()]*\)|, (?:the|he|she|they) .*", "", rest))
        being = BEING.match(said)
        what = said[being.end() :] if being else ""
        is_identity = bool(re.match(rf"{OWNED} ", what)) and phrase_kind(what) is not None
        is_state = (what.split() or [""])[0].strip(",") in STATES or CHANGED.match(said)
        verb = re.sub(rf"^{ADVERBS}", "", said).partition(" ")[0]
        is_trait = verb in TRAIT_VERBS and len(said.split()) > 2
        corrects = CORRECTS.search(reading.text) is not None
        if being and being["denial"] == "not " and not corrects:
            continue
        if is_identity or is_state or is_trait or LOOKS.match(said):
            text = as_sentence(reading.spell(f"{match['who']} {said}"))
            introduces = is_identity and not corrects and _fits(what, subject)
            yield match.start(), Portrait(subject, text, introduces, corrects)


def _fits(phrase: str, subject: Named) -> bool:
    kind = phrase_kind(phrase)
    living = {"character", "creature"}
    return kind is not None and (subject.kind in (kind, "other") or {kind, subject.kind} <= living)


def _is_more(phrase: str) -> bool:
    """A new clause ("Seeing Ilse, the guard left") or a list ("Ilse, the cook and a boy")."""
    if re.match(r"\w+ \w+ and (?:an?|the|his|her|their) ", phrase):
        return True
    words = re.split(r" (?:who|that|which|whose) ", phrase)[0].split()
    return any(
        (is_verb(word) or is_past(word)) and phrase_kind(" ".join(words[:place])) is not None
        for place, word in enumerate(words)
    )
