"""What the grammar settles about a name's kind, whatever the head in `judging` makes of it."""

import re
from collections.abc import Sequence

from enrichment.language.candidates import Candidate
from enrichment.language.evidence import is_plural_subject
from enrichment.language.grammar.words import Word
from enrichment.language.marks import is_in_italics
from enrichment.language.meanings import PERSONS, PLAINLY, THINGS, kind_of_noun, meaning_of
from enrichment.language.namesakes import LIVING
from enrichment.language.senses import MEANING, STANCE, TIE, vector_of
from enrichment.language.senses.continuity import CONDUCT
from prose.words import is_word

# "Houses: Bellarose, Onyx, Valerius"
LABELLED_LIST = re.compile(r"(\w+): (?:[A-Z][\w'-]*(?: [A-Z][\w'-]*)*(?:,? and |, |\.?$)){2,}$")
# What one can only be to people: "work for" and "join".
TIES_TO_PEOPLE = ("works_for", "member_of", "reports_to")
# The likeness to "family" from which a name's last word says that it is one.
LIKE_A_FAMILY = 0.55


def settled_kind(name: Candidate, places: Sequence[Word], guess: str) -> str:
    """`places` are its words in the sentences' trees."""
    words = name.name.partition(" of ")[0].lower().split()
    noun, chance = MEANING.weigh(words[-1]) if is_word(words[-1]) else ("", 0.0)
    is_phrase = len(words) > 1 or " of " in name.name
    # Too few events and documents were labelled for the head.
    if noun in ("event", "document") and chance >= PLAINLY and is_phrase:
        return noun
    if guess == "character" and is_a_family(name.name):
        return "faction"
    acts = sum(map(_acts, places))
    if name.linked and not is_phrase and noun in THINGS and chance >= PLAINLY and not acts:
        return noun  # "[[amulet]]"
    is_noun_first = len(words) == 2 and words[0].isalpha() and noun not in THINGS | PERSONS
    if is_noun_first and is_word(words[0]):  # "House Varn", "Castle Dunmore"
        opening = meaning_of(words[0])
        # A given name may sound like a place, and "the River Guard" are people.
        may_be_place = guess == "faction" and not (acts or any(it.first("det") for it in places))
        if opening == "faction" or (opening == "location" and may_be_place):
            return opening
    if listed := _listed_as(name):
        return listed
    if guess == "creature" and noun != guess and any(map(_is_one_of_people, places)):
        return "character"
    if guess in ("location", "item") and not any(it.first("poss") for it in places):
        is_thing = noun == "location" or (noun == "item" and " of " in name.name)
        is_served = any(map(_is_treated_as_people, places)) and not is_thing
        is_people = is_served or (guess == "location" and any(map(_speaks, places)))
        is_visited = sum(map(_is_where, places)) > acts
        if is_people or (acts and not is_visited and noun not in ("location", "item")):
            is_group = is_phrase and all(map(is_word, words))
            return "faction" if is_group or any(it.first("det") for it in places) else "character"
    subjects = [word for word in places if word.dep.startswith("nsubj")]
    is_many = sum(map(is_plural_subject, subjects)) > max(1, len(subjects) / 2)
    return "faction" if is_many and guess == "character" else guess


def is_a_family(name: str) -> bool:
    *others, last = name.partition(" of ")[0].lower().split() or [""]
    if not (others and is_word(last) and meaning_of(last) in ("", "faction")):
        return False
    return bool(vector_of(last) @ vector_of("family") >= LIKE_A_FAMILY)


def is_spell(name: Candidate, places: Sequence[Word]) -> bool:
    """What is cast, or stands in italics and is used or sounds like a term of the rules."""
    if name.linked or any(it.first("det") for it in places):
        return False
    verbs = [it.head for it in places if it.head and it.dep == "dobj"]
    # One may also cast someone out, or into a pit.
    cast = [it for it in verbs if it.lemma == "cast" and not it.first("prt", "advmod")]
    is_cast = any({on for on, _ in it.prepositions()} <= {"on", "at"} for it in cast)
    if is_cast and not any(map(_acts, places)):
        return True
    if not any(is_in_italics(it.written, it.sentence) for it in name.uses):
        return False
    meaning = meaning_of(name.name)
    is_used = any(it.lemma == "use" for it in verbs) and all(map(is_word, name.name.split()))
    return meaning == "rule" or (is_used and meaning not in ("item", "document"))


def living_kind(word: Word) -> str | None:
    """What "biscuit is torv's pony" makes of a word that stands with no article."""
    verb = word.head
    if word.dep != "nsubj" or word.children or not verb or verb.lemma != "be" or verb.first("neg"):
        return None
    nouns = (it for it in verb.below("attr") if it.is_common_noun and it.first("det", "poss"))
    return next((kind for it in nouns if (kind := kind_of_noun(it.lemma)) in LIVING), None)


def _listed_as(name: Candidate) -> str | None:
    lists = filter(None, (LABELLED_LIST.match(it.text) for it in name.sentences))
    labels = (it[1].lower().removesuffix("s") for it in lists)
    return next((kind for it in labels if (kind := meaning_of(it)) in THINGS), None)


def _acts(word: Word) -> bool:
    """Whether it speaks, or does what it takes the living to do."""
    verb = word.head
    if word.dep != "nsubj" or not verb or not CONDUCT.of(verb.lemma):
        return False
    return bool(verb.first("dobj", "ccomp", "xcomp")) or STANCE.of(verb.lemma) == "say"


def _speaks(word: Word) -> bool:
    return _acts(word) and word.head is not None and STANCE.of(word.head.lemma) == "say"


def _is_one_of_people(word: Word) -> bool:
    """As in "Ilse and Bram are guards"."""
    verb = word.head.head if word.dep == "conj" and word.head else word.head
    nouns = verb.below("attr") if verb and verb.lemma == "be" else []
    return any(it.tag == "NNS" and meaning_of(it.lemma) in PERSONS for it in nouns)


def _is_treated_as_people(word: Word) -> bool:
    """As in "works for it", "joined it" and "hunted by it"."""
    above = word.head
    if above and word.dep == "dobj":
        return TIE.of(above.lemma) in TIES_TO_PEOPLE
    if not (above and above.head and word.dep == "pobj"):
        return False
    governor = above.head
    if above.dep == "agent":  # Not every verb will do: one is "wounded by" a sword.
        return word.first("det") is not None and bool(CONDUCT.of(governor.lemma))
    phrase = f"{'be ' * governor.is_common_noun}{governor.lemma} {above.lower}"
    is_of_someone = above.lower == "of" and meaning_of(governor.lemma) in PERSONS
    return (above.lower == "for" or is_of_someone) and TIE.of(phrase) in TIES_TO_PEOPLE


def _is_where(word: Word) -> bool:
    return word.dep == "pobj" and word.head is not None and word.head.lower in ("in", "at", "to")
