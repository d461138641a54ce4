"""What the grammar settles about a name's kind, whatever the head in `judging` makes of it."""

import re
from collections.abc import Sequence

from enrichment.language.candidates import Candidate
from enrichment.language.evidence import is_plural_subject
from enrichment.language.grammar.words import Word
from enrichment.language.meanings import PERSONS, PLAINLY, THINGS, kind_of_noun, meaning_of
from enrichment.language.namesakes import LIVING
from enrichment.language.senses import MEANING, STANCE, TIE
from enrichment.language.senses.continuity import CONDUCT
from prose.words import is_word

# "Houses: Bellarose, Onyx, Valerius"
LABELLED_LIST = re.compile(r"(\w+): (?:[A-Z][\w'-]*(?: [A-Z][\w'-]*)*(?:,? and |, |\.?$)){2,}$")
# What one can only be to people: "work for" and "join".
TIES_TO_PEOPLE = ("works_for", "member_of", "reports_to", "allied_with")


def settled_kind(name: Candidate, places: Sequence[Word], guess: str) -> str:
    """`places` are its words in the sentences' trees."""
    words = name.name.partition(" of ")[0].lower().split()
    noun, chance = MEANING.weigh(words[-1]) if is_word(words[-1]) else ("", 0.0)
    is_phrase = len(words) > 1 or " of " in name.name
    # Too few events and documents were labelled for the head.
    if noun in ("event", "document") and chance >= PLAINLY and is_phrase:
        return noun
    acts = sum(map(_acts, places))
    if len(words) == 2 and is_word(words[0]) and noun not in THINGS | PERSONS:
        opening = meaning_of(words[0])  # "House Varn", "Castle Dunmore"
        if opening == "faction" or (opening == "location" and not acts):
            return opening
    if listed := _listed_as(name):
        return listed
    if guess in ("location", "item"):
        is_led = any(map(_is_served_or_does, places)) and noun != "location"
        is_visited = sum(map(_is_where, places)) > acts
        if is_led or (acts and not is_visited and noun not in ("location", "item")):
            is_group = is_phrase and all(map(is_word, words))
            return "faction" if is_group or any(it.first("det") for it in places) else "character"
    subjects = [word for word in places if word.dep.startswith("nsubj")]
    is_many = sum(map(is_plural_subject, subjects)) > max(1, len(subjects) / 2)
    return "faction" if is_many and guess == "character" else guess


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


def _is_served_or_does(word: Word) -> bool:
    """As in "works for it", "joined it" and "hunted by it"."""
    above = word.head
    if above and word.dep == "dobj":
        return TIE.of(above.lemma) in TIES_TO_PEOPLE
    if not (above and above.head and word.dep == "pobj"):
        return False
    governor = above.head
    if above.dep == "agent":  # One is "wounded by" a sword as well.
        return word.first("det") is not None and _takes_a_will(governor.lemma)
    phrase = f"{'be ' * governor.is_common_noun}{governor.lemma} {above.lower}"
    return above.lower in ("for", "of", "with") and TIE.of(phrase) in TIES_TO_PEOPLE


def _takes_a_will(verb: str) -> bool:
    return bool(CONDUCT.of(verb))


def _is_where(word: Word) -> bool:
    return word.dep == "pobj" and word.head is not None and word.head.lower in ("in", "at", "to")
