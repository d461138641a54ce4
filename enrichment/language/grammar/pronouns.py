"""Whom "she", "they" and "we" mean, and who did what a bullet tells without a subject."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from enrichment.findings import PARTY, Named
from enrichment.language.grammar.clauses import subjects_of
from enrichment.language.grammar.words import Word
from enrichment.language.senses import NOUN, vector_of
from prose.words import word_set, words_of

GENDERS = dict.fromkeys(word_set("he him his himself"), "he") | dict.fromkeys(
    word_set("she her hers herself"), "she"
)
THEY = word_set("they them their")
SUBJECTS = ("nsubj", "nsubjpass", "sb")
OBJECTS = ("dobj", "dative", "pobj")
# How many sentences back a pronoun is looked for.
REACH = 3
SOUNDS_FEMALE, SOUNDS_MALE = 0.1, -0.07


def resolve_pronouns(
    sentences: Sequence[list[Word]], under: Mapping[int, int | None], language: str
) -> None:
    """Sets `named` or `stands_for` on the pronouns. `under` gives a bullet's parent, by index."""
    genders = _genders(sentences) if language == "en" else {}
    for number, words in enumerate(sentences):
        earlier = list(sentences[max(0, number - REACH) : number])[::-1]
        above = under.get(number)
        parent = [] if above is None else sentences[above]
        if parent:
            # The bullet above is the topic, unless its last child named a new subject.
            is_new = any(it.is_name and it.dep in SUBJECTS for it in sentences[number - 1])
            earlier.insert(1 if is_new else 0, parent)
        for word in words:
            if word.named or word.quoted or word.pos not in ("PRON", "DET"):
                continue
            context = [words[: word.index], *earlier]
            if word.start == word.end:
                if number in under and not _is_heading(parent):
                    word.named = _doer(parent)
                elif earlier and number - 1 not in under and _goes_on_from(earlier[0]):
                    word.named = _doer(earlier[0][: 1 if earlier[0][0].text == "" else None])
                else:
                    word.named = _top_level_doer(word)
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
        is_acting = word.named.kind == "other" and (word.dep in SUBJECTS or not word.is_name)
        return is_acting or word.named.kind in ("character", "creature")
    if word.stands_for:
        return word.lower in GENDERS
    is_one = word.is_common_noun and word.tag in ("NN", "NNP") and word.dep not in ("attr", "appos")
    return is_one and not word.name() and NOUN.of(word.lemma) == "person"


def _sounds(words: str) -> str:
    """The gender that such as "Queen Ilse" or "father" clearly has, by its vector."""
    lean = vector_of(words.lower()) @ (vector_of("she, a woman") - vector_of("he, a man"))
    return "she" if lean >= SOUNDS_FEMALE else "he" if lean <= SOUNDS_MALE else ""


def _genders(sentences: Sequence[list[Word]]) -> dict[Named, str]:
    """From a name, from its page's description, and from such as "Ilse drew her knife"."""
    votes: dict[Named, Counter[str]] = {}
    previous: list[Word] = []
    for words in sentences:
        people = [word for word in words if word.is_name and _is_someone(word)]
        for named in (it.named for it in people if it.named and it.named not in votes):
            said = (GENDERS.get(it.lower(), "") for it in words_of(named.description))
            votes[named] = Counter(filter(None, [*[_sounds(named.name)] * 2, *said]))
        for word in words:
            if word.lower not in GENDERS or word.dep in OBJECTS or word.quoted:
                continue
            before = [it for it in people if it.index < word.index] or previous
            own = [it for it in before if word.dep == "poss" and _shares_verb(word, it)] or before
            if len(own) == 1 and own[0].dep in SUBJECTS and own[0].named:
                votes[own[0].named][GENDERS[word.lower]] += 1
        previous = people
    return {
        named: gender
        for named, counts in votes.items()
        for gender, count in counts.most_common(1)
        if count > 0.6 * counts.total()
    }


def _own_subjects(pronoun: Word) -> list[Word]:
    """In "Oda killed him", he is anyone but Oda. In "Oda got Pell to help him", but Pell."""
    if pronoun.dep not in OBJECTS or pronoun.lower.endswith("self"):
        return []
    verb = pronoun.head
    while verb and not (verb.below(*SUBJECTS) or (verb.pos == "VERB" and subjects_of(verb))):
        verb = verb.head
    return [it for word in subjects_of(verb) for it in word.listed()] if verb else []


def _above(word: Word) -> Iterator[Word]:
    while word.head:
        yield (word := word.head)


def _is_in_a_task(pronoun: Word) -> bool:
    """In "Oda sent for guards to escort him", the parse cannot be trusted on who escorts."""
    return any(it.tag == "VB" and it.head and it.head.first("dobj") for it in _above(pronoun))


def _is_aside(noun: Word) -> bool:
    """As the wolves are in "Oda lit a fire that kept the wolves off"."""
    return not noun.named and any(it.dep in ("relcl", "acl", "advcl") for it in _above(noun))


def _meant(word: Word) -> object:
    return word.named or (word.stands_for or word).lemma


def _resolve_one(pronoun: Word, context: list[list[Word]], genders: dict[Named, str]) -> None:
    gender, others = GENDERS[pronoun.lower], set(map(_meant, _own_subjects(pronoun)))

    def may_be(word: Word) -> bool:
        if _meant(word) in others or not _is_someone(word):
            return False
        theirs = GENDERS.get(word.lower) or (
            genders.get(word.named) if word.named else _sounds(word.lemma)
        )
        return (theirs or gender) == gender

    for distance, words in enumerate(context):
        if candidates := list(filter(may_be, words)):
            subjects = [it for it in candidates if it.dep in SUBJECTS and not it.first("conj")]
            best = (subjects or candidates)[-1 if distance == 0 else 0]
            rivals = {_meant(it) for it in candidates if it.dep != "poss"} - {_meant(best)}
            # "Ilse told Bram that her ship had sunk" is unclear, but not "Ilse gave Bram her ship".
            is_own = distance == 0 and pronoun.dep == "poss" and _shares_verb(pronoun, best)
            is_far = distance > (0 if _is_in_a_task(pronoun) else 1)
            _point(pronoun, best, guessed=is_far or (bool(rivals) and not is_own))
            return


def _shares_verb(possessive: Word, subject: Word) -> bool:
    noun = possessive.head
    return noun is not None and noun.head is subject.head and subject.dep in SUBJECTS


def _resolve_many(pronoun: Word, context: list[list[Word]]) -> None:
    """The last group to act. In notes of play, with no other in sight, that is the party."""
    others = set(map(_meant, _own_subjects(pronoun)))
    # In "Ilse fought Bram until they tired", it is those two.
    is_pair = (
        len({_meant(it) for it in context[0] if it.pos != "PRON" and _is_someone(it)} - others) > 1
    )
    for distance, words in enumerate(context):
        if distance and is_pair:
            return
        if distance > 1:
            words = [it for it in words if it.named and it.named.kind == "faction"]
        groups = [it for it in words if _is_many(it) and _meant(it) not in others]
        groups = [it for it in groups if not (distance and _is_aside(it))]
        if groups:
            acting = [it for it in groups if it.dep in SUBJECTS]
            best = (acting or [it for it in groups if it.named] or groups)[0]
            if best.first("conj") and best.named != PARTY:
                pronoun.stands_for = best
            else:
                is_alone = len(set(map(_meant, groups))) == 1
                _point(
                    pronoun, best, guessed=distance > 1 or not (acting or (is_alone and best.named))
                )
            return
    if PARTY not in others:
        is_in_sight = any(it.named == PARTY for words in context for it in words)
        pronoun.named, pronoun.guessed = PARTY, not (is_in_sight and pronoun.dep in OBJECTS)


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


def _goes_on_from(previous: list[Word]) -> bool:
    """After "She also:", and after another line that lacked its subject."""
    if not previous or _is_heading(previous):
        return False
    return previous[-1].text == ":" or (previous[0].text == "" and previous[0].named != PARTY)


def _is_heading(parent: list[Word]) -> bool:
    """As "In the crypt:" is, which says nothing of who."""
    return (
        bool(parent)
        and parent[-1].text == ":"
        and not any(it.dep in SUBJECTS or it.pos == "PRON" or _is_someone(it) for it in parent)
    )


def _doer(parent: list[Word]) -> Named | None:
    """The one whom the bullet above is about, if there is only one."""
    people = [it for it in parent if (_is_someone(it) or it.named == PARTY) and it.dep != "poss"]
    if len(set(map(_meant, people))) != 1:
        return None
    return people[0].name() if people[0].dep in (*SUBJECTS, "ROOT") else None
