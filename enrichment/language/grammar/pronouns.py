"""Whom "she", "they" and "we" mean, and who did what a bullet tells without a subject."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from enrichment.findings import PARTY, Named
from enrichment.language.grammar.words import Word
from enrichment.language.senses import NOUN
from prose.words import word_set, words_of

GENDERS = dict.fromkeys(word_set("he him his himself"), "he") | dict.fromkeys(
    word_set("she her hers herself"), "she"
)
THEY = word_set("they them their")
SUBJECTS = ("nsubj", "nsubjpass", "sb")
OBJECTS = ("dobj", "dative", "pobj")
# How many sentences back a pronoun is looked for.
REACH = 3


def resolve_pronouns(
    sentences: Sequence[list[Word]], under: Mapping[int, int], language: str
) -> None:
    """Sets `named` or `stands_for` on the pronouns. `under` gives a bullet's parent, by index."""
    genders = _genders(sentences)
    for number, words in enumerate(sentences):
        earlier = list(sentences[max(0, number - REACH) : number])[::-1]
        parent = sentences[under[number]] if number in under else None
        if parent:
            earlier.insert(1 if under.get(number - 1) == under[number] else 0, parent)
        for word in words:
            if word.named or word.quoted or word.pos not in ("PRON", "DET"):
                continue
            context = [words[: word.index], *earlier]
            if word.start == word.end:
                word.named = _doer(parent) if parent is not None else _top_level_doer(word)
            elif "Person=1" in word.morph and "Number=Plur" in word.morph:
                word.named = PARTY
            elif language == "en" and word.lower in GENDERS:
                _resolve_one(word, context, genders)
            elif language == "en" and word.lower in THEY:
                _resolve_many(word, context)
            elif language == "en" and word.lower == "it" and word.dep in ("dobj", "nsubjpass"):
                _resolve_thing(word, context)


def _is_someone(word: Word) -> bool:
    if word.dep in ("compound", "nmod") or word.quoted:
        return False
    if word.named:
        return word.named.kind in ("character", "creature", "other")
    if word.stands_for:
        return word.lower in GENDERS
    is_one = word.is_common_noun and word.tag in ("NN", "NNP") and word.dep not in ("attr", "appos")
    return is_one and not word.name() and NOUN.of(word.lemma) == "person"


def _genders(sentences: Sequence[list[Word]]) -> dict[Named, str]:
    """From a page's description, and from such as "Ilse drew her knife"."""
    votes: dict[Named, Counter[str]] = defaultdict(Counter)
    for words in sentences:
        people = [word for word in words if word.is_name and _is_someone(word)]
        for word in people:
            if word.named and word.named not in votes:
                said = (GENDERS.get(it.lower()) for it in words_of(word.named.description))
                votes[word.named].update(filter(None, said))
        for word in words:
            before = [it for it in people if it.index < word.index]
            is_own = word.lower in GENDERS and word.dep not in OBJECTS and not word.quoted
            if is_own and len(before) == 1 and before[0].dep in SUBJECTS and before[0].named:
                votes[before[0].named][GENDERS[word.lower]] += 1
    return {
        named: gender
        for named, counts in votes.items()
        for gender, count in counts.most_common(1)
        if count > 0.7 * counts.total()
    }


def _own_subjects(pronoun: Word) -> list[Word]:
    """In "Oda killed him", he is anyone but Oda."""
    if pronoun.dep not in OBJECTS or pronoun.lower.endswith("self"):
        return []
    verb = pronoun.head
    while verb and not verb.below(*SUBJECTS):
        verb = verb.head
    return [it for word in verb.below(*SUBJECTS) for it in word.listed()] if verb else []


def _meant(word: Word) -> object:
    return word.named or (word.stands_for or word).lemma


def _resolve_one(pronoun: Word, context: list[list[Word]], genders: dict[Named, str]) -> None:
    gender, others = GENDERS[pronoun.lower], set(map(_meant, _own_subjects(pronoun)))

    def may_be(word: Word) -> bool:
        theirs = GENDERS.get(word.lower) or (word.named and genders.get(word.named)) or gender
        return theirs == gender and _meant(word) not in others and _is_someone(word)

    for distance, words in enumerate(context):
        if candidates := list(filter(may_be, words)):
            subjects = [it for it in candidates if it.dep in SUBJECTS and not it.first("conj")]
            best = (subjects or candidates)[-1 if distance == 0 else 0]
            rivals = {_meant(it) for it in candidates if it.dep != "poss"} - {_meant(best)}
            # "Ilse told Bram that her ship had sunk" is unclear, but not "Ilse gave Bram her ship".
            is_own = distance == 0 and pronoun.dep == "poss" and _shares_verb(pronoun, best)
            _point(pronoun, best, guessed=distance > 1 or (bool(rivals) and not is_own))
            return


def _shares_verb(possessive: Word, subject: Word) -> bool:
    noun = possessive.head
    return noun is not None and noun.head is subject.head and subject.dep in SUBJECTS


def _resolve_many(pronoun: Word, context: list[list[Word]]) -> None:
    """The last group to act. In notes of play, with no other in sight, that is the party."""
    others = set(map(_meant, _own_subjects(pronoun)))
    for distance, words in enumerate(context):
        groups = [it for it in words if _is_many(it) and _meant(it) not in others]
        if groups:
            acting = [it for it in groups if it.dep in SUBJECTS]
            best = (acting or [it for it in groups if it.named] or groups)[0]
            if best.first("conj") and best.named != PARTY:
                pronoun.stands_for = best
            else:
                is_alone = len(set(map(_meant, groups))) == 1
                _point(pronoun, best, guessed=distance > 1 or not (is_alone or acting))
            return
    if PARTY not in others:
        pronoun.named, pronoun.guessed = PARTY, True


def _is_many(word: Word) -> bool:
    if word.quoted or word.dep in ("compound", "nmod", "conj"):
        return False
    if word.named and word.named.kind == "faction":
        return True
    if word.is_name:
        return word.dep in SUBJECTS and len(word.listed()) > 1
    if word.stands_for:
        return word.lower in THEY
    return word.tag in ("NNS", "NNPS") and NOUN.of(word.lemma) == "person"


def _resolve_thing(pronoun: Word, context: list[list[Word]]) -> None:
    """Only a named thing that was the last to be handled."""
    for words in context[:2]:
        if handled := [
            it for it in words if it.dep in ("dobj", "nsubjpass") and not _is_someone(it)
        ]:
            if (named := handled[-1].name()) and named.kind in ("item", "document"):
                pronoun.named = named
            return


def _point(pronoun: Word, meant: Word, *, guessed: bool) -> None:
    pronoun.named, pronoun.guessed = meant.named, guessed or meant.guessed
    pronoun.stands_for = None if meant.named else meant.stands_for or meant


def _top_level_doer(subject: Word) -> Named | None:
    """ "Found a map" is the party's doing, but "Lives in a tower" is not."""
    return PARTY if subject.head and subject.head.tag == "VBD" else None


def _doer(parent: list[Word]) -> Named | None:
    """The one whom the bullet above is about, if there is only one."""
    people = [it for it in parent if (_is_someone(it) or it.named == PARTY) and it.dep != "poss"]
    if len(set(map(_meant, people))) != 1:
        return None
    return people[0].name() if people[0].dep in (*SUBJECTS, "ROOT") else None
