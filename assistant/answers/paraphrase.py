"""Whether an English sentence says in other words what canon does, by the parser and embedder."""

from functools import lru_cache

from assistant.answers.meanings import SYNONYMS, likeness, tie_of_role
from enrichment.language.grammar.clauses import Clause
from enrichment.language.grammar.words import NOUNS, Word
from enrichment.language.meanings import THINGS, meaning_of
from enrichment.language.reading import Reading, read
from enrichment.language.senses import DEED, STANCE, TIE
from enrichment.language.ties import OTHERWISE
from prose.stems import stems

# Enough for two nouns for the same sort of thing: an inn and a tavern.
LIKE_THINGS = 0.6
# Verbs that are this near, and yet no synonyms, are mostly opposites: to open and to close.
OPPOSITES = 0.6
# And below this they have nothing to do with each other.
AKIN = 0.3
# The share of a sentence's telling words that may be new, if none of them carries its point.
ASIDES = 0.34
_POINT = ("attr", "acomp", "oprd", "dobj", "pobj", "dative", "conj", "appos", "npadvmod", "ROOT")


def is_paraphrase(claim: str, canon: str, held: set[str], in_passage: set[str]) -> bool:
    """`held` are the stems that may be taken as said. The rest of the passage backs only asides."""
    said, written = _reading(claim), _reading(canon)
    if any(_has_another_doer(clause, written) for clause in said.clauses):
        return False
    asides = 0
    for word in said.words:
        own = stems(word.text)
        if own <= held or word.pos not in (*NOUNS, "VERB", "ADJ", "ADV"):
            continue
        if any(_means_the_same(word, other) for other in written.words if stems(other.text)):
            continue
        if word.pos == "VERB":
            if _changes_the_deed(word, said, written):
                return False
        elif word.dep in _POINT or (word.pos in NOUNS and not own <= in_passage):
            return False
        asides += not own <= in_passage
    return asides <= max(1, ASIDES * len(stems(claim)))


@lru_cache(maxsize=256)  # A growing reply asks again and again.
def _reading(text: str) -> Reading:
    return read([text], lambda _: ())[0]


def _means_the_same(word: Word, other: Word) -> bool:
    if word.lemma.lower() == other.lemma.lower():
        return True
    # A noun such as "sibling" is sometimes taken for a verb, and then has a false lemma.
    forms = (word.lemma, word.text) if other.pos in NOUNS else (word.lemma,)
    like = max(likeness(form, other.lemma) for form in forms)
    if word.pos == other.pos == "VERB" and _sense(word) and _sense(word) == _sense(other):
        return True
    if word.pos in NOUNS and like >= LIKE_THINGS and meaning_of(word.lemma) in THINGS:
        return like >= SYNONYMS or meaning_of(word.lemma) == meaning_of(other.lemma)
    return like >= SYNONYMS


def _sense(verb: Word) -> str:
    return DEED.of(verb.lemma) or DEED.of(verb.lower) or TIE.of(verb.lemma)


def _changes_the_deed(verb: Word, said: Reading, written: Reading) -> bool:
    """A new verb must stand for a plain one that is like it, or for a role: to run, for a king."""
    if STANCE.of(verb.lemma) in ("say", "know") and verb.first("ccomp", "xcomp"):
        return False
    kept = {word.lemma for word in said.words}
    doer = _stems_of(verb.below("nsubj")) & stems(written.text)
    dropped = [
        clause.word
        for clause in written.clauses
        if clause.word.pos == "VERB" and clause.word.lemma not in kept
        if doer <= _stems_of([*clause.subjects, *clause.word.subtree()])
    ]
    if sense := _sense(verb):
        roles = {tie_of_role(it.lemma) for it in written.words if it.pos in NOUNS}
        return roles.isdisjoint({sense, OTHERWISE.get(sense)})
    likes = [likeness(verb.lemma, it.lemma) for it in dropped if not DEED.of(it.lemma)]
    is_akin = AKIN <= max(likes, default=0) < OPPOSITES
    nouns = (it.lemma for it in written.words if it.pos in NOUNS)
    return not (is_akin or any(likeness(verb.lemma, it) >= LIKE_THINGS for it in nouns))


def _has_another_doer(clause: Clause, written: Reading) -> bool:
    """Whether canon has this deed, and gives the doer another part in the sentence."""
    doer = _stems_of([it for word in clause.subjects for it in word.listed()])
    same = [it for it in written.clauses if it.verb == clause.verb and it.word.pos == "VERB"]
    if not (doer and same and doer <= stems(written.text)):
        return False
    for other in same:
        if doer & _stems_of([it for word in other.subjects for it in word.subtree()]):
            return False
        is_done_to = doer & _stems_of([*other.objects, *(noun for _, noun in other.obliques)])
        if not (is_done_to or any(word.pos == "PROPN" for word in other.subjects)):
            return False
    return True


def _stems_of(words: list[Word]) -> set[str]:
    return stems(" ".join(word.text for word in words))
