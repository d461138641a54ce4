"""What a sentence says that someone or something is, as opposed to what they did."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile
from typing import NamedTuple

from enrichment.findings import PARTY, Named
from enrichment.language.epithets import Epithet, epithets_of
from enrichment.language.grammar.clauses import Clause, Mood
from enrichment.language.grammar.tidying import FIELD, FINITE, is_past
from enrichment.language.grammar.words import NOUNS, Word
from enrichment.language.kinds import LABELLED_LIST
from enrichment.language.meanings import PLAINLY, kind_of_noun
from enrichment.language.namesakes import LIVING
from enrichment.language.reading import Reading
from enrichment.language.retelling import as_sentence
from enrichment.language.senses import LASTING, MEANING, STATE

MAX_WORDS = 28
# What someone "was" is more often a mood, so it has to be this plainly a trait.
PLAIN_TRAIT = 0.85
# Between a name that opens a line and the writer's note on it: "Bram - the miller, owes us".
GLOSS = re.compile(r"(?: *(?:[-–—=]+>?|:) +| ?[–—] ?|\. (?=(?:An?|The) ))(?=\w)")
# These are clauses of their own, or only set the scene.
BESIDE_THE_POINT = ("conj", "cc", "advcl", "parataxis", "dep", "mark", "punct", "intj", "npadvmod")
CORRECTS = re.compile(r"\b(?:no longer|actually|really|in fact|turn(?:ed|s) out)\b|, not\b", re.I)


class Portrait(NamedTuple):
    """One that `introduces` says what kind of thing its subject is."""

    subject: Named
    text: str
    introduces: bool = False
    corrects: bool = False


def portraits_in(reading: Reading) -> Iterator[Portrait]:
    if not reading.words or any(it.mood == Mood.ASKED for it in reading.clauses):
        return
    found = list(_glosses(reading))
    if not found and reading.language == "en" and not LABELLED_LIST.match(reading.text):
        found = [*_epithets(reading), *_statements(reading)]
    yield from (it for it in found if it.subject != PARTY and len(it.text.split()) <= MAX_WORDS)


def _glosses(reading: Reading) -> Iterator[Portrait]:
    name = next((it for it in reading.words[:2] if it.is_name), None)
    opening = field.end() if (field := FIELD.match(reading.text)) else 0
    if not (name and name.named) or reading.text[opening : name.start].lower() not in ("", "the "):
        return
    gloss = GLOSS.match(reading.text, name.end)
    rest = [it for it in reading.words if gloss and it.start >= gloss.end()]
    if not gloss or not rest or rest[0].quoted or rest[0].pos in ("PUNCT", "NUM", "PRON"):
        return
    if rest[0].is_name and any(it.pos in ("VERB", "AUX") for it in rest[1:2]):
        return  # "The inn - Bram sent us" tells of Bram.
    # After a colon there may as well be what they say or do.
    nouns = (it for it in rest[:5] if it.is_common_noun and it.dep != "nsubj")
    is_said_what = reading.language == "en" and any(_fits(it, name.named) for it in nouns)
    if reading.language == "en" and _lists_deeds(rest, name.named):
        return
    if is_said_what or (
        ":" not in gloss[0] and rest[0].pos in ("ADJ", "DET", *NOUNS) and len(rest) > 2
    ):
        note = re.split(r"(?<=\w)[—–](?=\w)", reading.text[gloss.end() :].rstrip("]"))[0]
        yield Portrait(name.named, as_sentence(note), True)


def _lists_deeds(note: list[Word], subject: Named) -> bool:
    """ "Bribed a guard, fled" does, but "retired soldier, hired us, paid well" says who it is."""
    parts = [list(part) for is_gap, part in groupby(note, _parts_a_list) if not is_gap]
    deeds = [part for part in parts if is_past(part[0].text.split()[0])]
    if len(deeds) < 2:
        return False
    first = list(takewhile(lambda it: it.pos != "ADP", parts[0]))
    if parts[0] in deeds:
        first = first[1:] if len(first) == 2 else []
    nouns = (it for it in first if it.is_common_noun and it.dep not in ("poss", "compound"))
    return not any(_fits(it, subject) and MEANING.weigh(it.lower)[1] >= PLAINLY for it in nouns)


def _parts_a_list(word: Word) -> bool:
    return word.text in (",", ";", "") or word.pos == "CCONJ"


def _epithets(reading: Reading) -> Iterator[Portrait]:
    for name in reading.words:
        for epithet in epithets_of(name) if name.is_name and not name.quoted else ():
            is_title = epithet.noun.text.istitle() and 0 < name.index - epithet.noun.index <= 2
            is_circular = any(it.named == name.named for it in epithet.words)
            if is_title or is_circular or not name.named:
                continue
            if _fits(epithet.noun, name.named) and _stands_alone(epithet.words):
                yield Portrait(name.named, as_sentence(_introduced(epithet, name)), True)


def _introduced(epithet: Epithet, name: Word) -> str:
    """ "The dwarf Bram" is a dwarf, though not the only one."""
    words = epithet.words
    is_bare = not any(it.dep == "poss" for it in words) and epithet.noun.index < name.index
    if not is_bare:
        return _spelt(words)
    phrase = _spelt([it for it in words if it.dep != "det"] or words)
    return f"{'an' if phrase[0].lower() in 'aeiou' else 'a'} {phrase}"


def _statements(reading: Reading) -> Iterator[Portrait]:
    corrects = CORRECTS.search(reading.text) is not None
    for clause in reading.clauses:
        is_stated = clause.is_asserted or (clause.mood == Mood.NEGATED and corrects)
        subject = _subject_of(clause)
        if not (is_stated and subject and subject.named):
            continue
        if not corrects and any(death.clause is clause for death in reading.deaths):
            continue  # The log entry that sets their status says so.
        words = _predicate(clause, subject)
        if not words or not _stands_alone(words):
            continue
        noun = clause.complement
        noun = noun if noun and noun.is_common_noun and clause.verb in ("be", "become") else None
        introduces = noun is not None and _fits(noun, subject.named)
        if introduces or (noun and kind_of_noun(noun.lower)) or _lasts(clause, words):
            text = as_sentence(f"{_called(subject)} {_spelt(words)}")
            yield Portrait(subject.named, text, introduces and clause.is_asserted, corrects)


def _subject_of(clause: Clause) -> Word | None:
    """The one name that a main clause is about."""
    verb, subjects = clause.word, clause.subjects
    is_finite = verb.tag in FINITE and verb.text.isalpha()
    if verb.dep not in ("ROOT", "conj", "ccomp") or not is_finite or len(subjects) != 1:
        return None
    (subject,) = subjects
    return subject if subject.name() and len(subject.listed()) == 1 else None


def _predicate(clause: Clause, subject: Word) -> list[Word]:
    verb, about = clause.word, set(subject.subtree())
    parts = [it for it in verb.children if it.dep not in BESIDE_THE_POINT and it not in about]
    if clause.complement:
        parts = [it for it in parts if it.dep != "ccomp"]
    kept = {verb, *(it for part in parts if part.index > subject.index for it in part.subtree())}
    first, last = (ends(word.index for word in kept) for ends in (min, max))
    words = [it for it in verb.subtree() if first <= it.index <= last]
    return words if len(words) > 1 and not about & set(words) else []


def _lasts(clause: Clause, words: list[Word]) -> bool:
    verb = clause.word
    if verb.first("aux", "ccomp", "xcomp") or (clause.is_past and verb.lemma != "be"):
        return False
    # Whoever is named here is the relationships' business.
    if clause.whom:
        return False
    if verb.lemma == "have":
        return bool(clause.what and LASTING.of(f"have {clause.what}"))
    if verb.lemma != "be":
        # "Bram limps" and "sells poisons" are traits; "limps out" and "sells the horse" are not.
        goes_somewhere = verb.first("prt") or (verb.first("prep") and not clause.objects)
        # A state stays one whatever its object: "wears a red scarf".
        is_one_thing = any(it.first("det", "poss") for it in clause.objects)
        is_particular = is_one_thing and not STATE.of(verb.lemma)
        return not (goes_somewhere or is_particular) and bool(LASTING.of(verb.lemma))
    state = [it.lower for it in words if it.index > verb.index and it.pos not in ("ADV", "PART")]
    complement = clause.complement
    phrase = complement.lower if complement else " ".join(state[:3])
    if not phrase or (complement and complement.pos in NOUNS):
        return False
    lasts, chance = LASTING.weigh(f"be {phrase}")
    if not (lasts and clause.is_past and complement):
        return bool(lasts)
    beside = (LASTING.weigh(f"be {it.lower}") for it in complement.listed()[1:])
    return chance >= PLAIN_TRAIT and all(it or sure < PLAIN_TRAIT for it, sure in beside)


def _fits(noun: Word, subject: Named) -> bool:
    if noun.tag == "NNS" and subject.kind in LIVING:
        return False
    # Whatever the noun, "a …" tells something of one who has no page yet.
    if subject.id is None and any(it.lower in ("a", "an") for it in noun.below("det")):
        return True
    if (kind := kind_of_noun(noun.lemma)) is None:
        return False
    return subject.kind in (kind, "other") or {kind, subject.kind} <= set(LIVING)


def _stands_alone(words: list[Word]) -> bool:
    """Whether it can be read without the sentences around it."""
    if not words or words[-1].pos in ("ADP", "DET", "CCONJ", "AUX", "SCONJ"):
        return False
    unclear = [it for it in words if it.pos == "PRON" and it.tag[0] != "W" and not it.name()]
    return not any(
        it.dep != "poss" or it is words[0] or "Person=3" not in it.morph for it in unclear
    )


def _called(subject: Word) -> str:
    assert subject.named is not None
    if not subject.is_name or subject.text.islower():
        return subject.named.name
    return f"the {subject.text}" if subject.first("det") else subject.text


def _spelt(words: list[Word]) -> str:
    """As written, but with a name for an opening "her", and for one typed in lower case."""
    text, done = "", words[0].start
    for word in words:
        spelling = word.text
        if word.named and word.is_name and word.text.islower():
            spelling = word.named.name
        elif word.named and word.tag == "PRP$" and (word is words[0] or word.named == PARTY):
            spelling = f"{'the party' if word.named == PARTY else word.named.name}'s"
        elif word.named == PARTY and word.pos == "PRON":
            spelling = "the party"
        text += " " * (word.start > done) + spelling
        done = word.end
    return text
