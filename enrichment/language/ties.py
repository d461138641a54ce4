"""Lasting ties: the parse finds the words that link two names, and their vector says which tie."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

from enrichment.findings import Named
from enrichment.language.grammar.clauses import Clause, Mood, hedge_on
from enrichment.language.grammar.words import Word, names_of
from enrichment.language.senses import DEED, OCCASION, TIE

_ACTORS = {"character", "faction", "creature"}
_PEOPLE = {"character", "creature"}
# The kinds that make sense at each end. An entity of kind `other` fits anywhere.
ENDS = {
    "owns": (_ACTORS, {"location", "item", "document", "creature"}),
    "works_for": (_ACTORS, _ACTORS | {"location"}),
    "reports_to": (_ACTORS, _ACTORS),
    "parent_of": (_PEOPLE, _PEOPLE),
    "located_at": (_ACTORS | {"location", "item", "document", "clue", "event"}, {"location"}),
    "member_of": (_PEOPLE, {"faction"}),
    "created": (_ACTORS, {"location", "item", "document", "faction", "creature"}),
    "rules": (_ACTORS, {"location", "faction"}),
    "headquartered_at": ({"faction"}, {"location"}),
    "knows": (_PEOPLE, _PEOPLE),
    "friend_of": (_ACTORS, _ACTORS),
    "enemy_of": (_ACTORS, _ACTORS),
    "allied_with": (_ACTORS, _ACTORS),
    "sibling_of": (_PEOPLE, _PEOPLE),
    "married_to": (_PEOPLE, _PEOPLE),
    "related_to": (_PEOPLE, _PEOPLE),
}
MUTUAL = ("knows", "friend_of", "enemy_of", "allied_with", "sibling_of", "married_to", "related_to")
# What a wording means when its ends do not fit: "Tam runs the Guild", "Tam is based in Kest".
OTHERWISE = {"owns": "rules", "headquartered_at": "located_at"}
# With no word between them to go by: "Ilse of the Ashen Hand", "Bram's Sunblade".
BY_KINDS = {
    ("location", "in", "location"): "located_at",
    ("location", "of", "location"): "located_at",
    ("location", "at", "location"): "located_at",
    ("item", "in", "location"): "located_at",
    ("faction", "in", "location"): "located_at",
    ("faction", "of", "location"): "located_at",
    ("character", "from", "location"): "located_at",
    ("character", "from", "faction"): "member_of",
    ("location", "'s", "location"): "located_at",
    ("character", "of", "location"): "located_at",
    ("character", "of", "faction"): "member_of",
    ("item", "'s", "character"): "owns_back",
    ("item", "'s", "faction"): "owns_back",
    ("document", "'s", "character"): "owns_back",
    ("creature", "'s", "character"): "owns_back",
}
BARE_WORDS = {word for _, word, _ in BY_KINDS}
BY_KINDS_CHANCE = SURE_OF_NOUN = 0.7


@dataclass(frozen=True, slots=True)
class Link:
    """Two names and what stands between them: `phrase` in lemmas, `label` as it was written."""

    one: Named
    phrase: str
    other: Named
    label: str
    mood: Mood
    is_role: bool = False
    is_mutual: bool = False


@dataclass(frozen=True, slots=True)
class Tie:
    """Read as "source type target". One that is over, as a former owner's is, is `NEGATED`."""

    source: Named
    type: str
    target: Named
    label: str
    mood: Mood
    chance: float
    is_role: bool = False  # Its label is a noun, as "brother" is.

    @property
    def is_asserted(self) -> bool:
        return self.mood == Mood.ASSERTED


def fits(name: str, source: Named, target: Named) -> bool:
    if name not in ENDS:
        return True
    sources, targets = ENDS[name]
    return source.kind in {*sources, "other"} and target.kind in {*targets, "other"}


def links_in(words: list[Word], clauses: list[Clause]) -> list[Link]:
    links = [
        link
        for clause in clauses
        for link in (*_by_verb(clause), *_by_complement(clause), *_by_instrument(clause))
    ]
    for word in words:
        links += _by_noun(word, _mood_around(word, clauses))
    return [link for link in dict.fromkeys(links) if link.one != link.other]


def ties_among(links: list[Link]) -> list[Tie]:
    best: dict[tuple[frozenset[Named], str], Tie] = {}
    for tie in sorted(filter(None, map(_tie, links)), key=lambda tie: -tie.chance):
        best.setdefault((frozenset((tie.source, tie.target)), tie.type), tie)
    return list(best.values())


def is_passing(clause: Clause) -> bool:
    """Whether it holds only "for dinner", or only as a figure of speech."""
    nouns = [it for word in clause.objects if word.named for it in word.prepositions()]
    phrases = [
        " ".join([preposition, *(it.lower for it in noun.below("det")), noun.lower])
        for preposition, noun in [*clause.obliques, *nouns]
        if not noun.name() and noun.pos != "PRON"
    ]
    phrases += [it.lower for it in clause.word.children if it.tag == "VBG" and not it.children]
    return any(map(OCCASION.of, phrases))


def _tie(link: Link) -> Tie | None:
    if link.phrase in BARE_WORDS:
        sense = BY_KINDS.get((link.one.kind, link.phrase, link.other.kind), "")
        chance = BY_KINDS_CHANCE
    else:
        sense, chance = TIE.weigh(link.phrase)
        # A verb with an object and a preposition is near to many things that it does not mean.
        if not link.is_role and link.phrase.count(" ") > 1 and chance < SURE_OF_NOUN:
            return None
    name = sense.removesuffix("_back")
    source, target = (link.one, link.other) if name == sense else (link.other, link.one)
    if not name or (link.is_mutual and name not in MUTUAL):
        return None
    # A pony with a name is easily taken for a character, and the noun knows better.
    is_kept = (
        link.is_role and chance >= SURE_OF_NOUN and sense == "owns_back" and source.kind in _ACTORS
    )
    for meant in (name, OTHERWISE.get(name, name)):
        if fits(meant, source, target) or (is_kept and target.kind == "character"):
            return Tie(source, meant, target, link.label, link.mood, chance, link.is_role)
    # The kind of a name that has no page yet is only a guess, and "a member of" is not.
    unsorted = (it if it.id else replace(it, kind="other") for it in (source, target))
    if link.is_role and chance >= SURE_OF_NOUN and fits(name, *unsorted):
        return Tie(source, name, target, link.label, link.mood, chance, link.is_role)
    return None


def _qualified(mood: Mood, word: Word) -> Mood:
    hedged = {"doubt": Mood.SAID, "former": Mood.NEGATED}.get(hedge_on(word), mood)
    return hedged if mood == Mood.ASSERTED else mood


def _by_verb(clause: Clause) -> Iterator[Link]:
    verb = clause.word
    if not (clause.who or clause.whom) or is_passing(clause):
        return
    mood, written = _qualified(clause.mood, verb), verb.lower
    for one, other in product(clause.who, clause.whom):
        yield Link(one, clause.verb, other, "" if clause.passive else written, mood)
    doers, phrase = clause.who, clause.verb
    obliques = clause.obliques
    if clause.passive:
        doers, phrase = clause.whom, f"be {written}"
    elif noun := next(iter(clause.objects), None):
        if noun.name() or noun.pos == "PRON" or len(clause.objects) > 1:
            return
        phrase, written = f"{phrase} {noun.lemma}", f"{written} {noun.lower}"
        obliques += noun.prepositions()
    elif clause.complement:
        return
    for preposition, noun in obliques:
        inner = [(preposition, noun)]
        if not noun.name() and clause.verb == "be":  # "is at war with"
            inner = [(f"{preposition} {noun.lemma} {p}", it) for p, it in noun.prepositions()]
        for words, end in inner:
            for one, other in product(doers, names_of([end])):
                yield Link(one, f"{phrase} {words}", other, f"{written} {words}", mood)
        if not noun.name() and clause.verb == "be":  # "are at war"
            yield from _mutual(doers, f"be {preposition} {noun.lemma} with", "", mood)
    if not clause.objects or (clause.passive and not clause.subjects):
        yield from _mutual(doers, f"{phrase} to" if clause.passive else phrase, written, mood)


def _by_instrument(clause: Clause) -> Iterator[Link]:
    """Whoever draws a named thing, or strikes with it, has it."""
    tools = names_of([noun for preposition, noun in clause.obliques if preposition == "with"])
    things = [it.named for it in clause.objects if it.is_name and not it.first("poss")]
    things = [named for named in things if named and named.kind == "item"]
    deed = DEED.of(f"{clause.verb} something") if tools or things else ""
    tools += tuple(filter(None, things)) if deed == "uses" else ()
    for tool in tools if len(clause.who) == 1 and not (clause.passive or deed == "gives") else ():
        if tool.kind == "item":
            yield Link(tool, "'s", clause.who[0], "", clause.mood)


def _by_complement(clause: Clause) -> Iterator[Link]:
    """ "Bram is Ilse's son", "Ilse's son is Bram", "Bram serves as mayor of Kest"."""
    holders = clause.whom if clause.passive or clause.objects else clause.who
    roles = [noun for preposition, noun in clause.obliques if preposition == "as"]
    if (role := clause.complement) and role.is_name:
        for subject in clause.subjects:
            yield from _by_role(names_of([role]), subject, clause.mood)
    elif role:
        roles += role.listed()
        if role.tag != "NN" and not role.first("prep", "poss"):
            ending = "of" if role.tag == "NNS" else "to"
            mood = _qualified(clause.mood, role)
            lemma = role.lemma if role.tag == "NNS" else role.lower
            yield from _mutual(holders, f"be {lemma} {ending}", role.lower, mood)
    for role in roles:
        yield from _by_role(holders, role, _qualified(clause.mood, clause.word))


def _by_noun(word: Word, mood: Mood) -> Iterator[Link]:
    if word.is_common_noun:
        if holder := word.name():
            beside = word.below("appos")
            if word.dep == "appos" and (last := word.head):
                beside = [last.head if last.dep == "conj" and last.head else last]
            beside = beside if word.tag == "NNS" else []
            yield from _by_role(names_of(beside) or (holder,), word, mood)
    elif word.is_name and word.named:
        owners = names_of(word.below("poss"))
        for title in word.below("compound", "nmod"):  # "his daughter Ilse"
            for owner in owners + names_of(title.below("poss")) if title.is_common_noun else ():
                yield Link(word.named, f"be {title.lemma} of", owner, title.lower, mood, True)
        yield from (Link(word.named, "'s", owner, "", mood) for owner in owners)
        for preposition, noun in word.prepositions():
            # "Saved Bram from Kest" says nothing of where he is from.
            is_loose = preposition == "from" and word.dep == "dobj"
            if preposition in BARE_WORDS and not is_loose and (end := _named_by(noun)):
                yield Link(word.named, preposition, end, "", mood)


def _named_by(noun: Word) -> Named | None:
    """A name, also as in "the city of Kest"."""
    inner = [it for preposition, it in noun.prepositions() if preposition == "of"]
    words = [noun, *inner] if noun.is_common_noun else [noun]
    return next((it.named for it in words if it.is_name), None)


def _by_role(holders: tuple[Named, ...], role: Word, mood: Mood) -> Iterator[Link]:
    if role.named or role.pos == "PRON":
        return
    if role.lower == "one":  # "one of Ilse's sons"
        for _, several in role.prepositions():
            yield from _by_role(holders, several, mood)
    mood = _qualified(mood, role)
    qualities = [it for it in role.below("amod", "compound") if not it.named and it.text.isalpha()]
    label = " ".join(it.lower for it in [*qualities[-1:], role])
    ends = [("of", it) for it in role.below("poss")] + list(role.prepositions())[:1]
    lemma = role.lower if role.pos in ("ADJ", "VERB") else role.lemma
    for preposition, end in ends:
        for one, other in product(holders, names_of([end]) or filter(None, [_named_by(end)])):
            yield Link(one, f"be {lemma} {preposition}", other, label, mood, is_role=True)


def _mutual(group: tuple[Named, ...], phrase: str, label: str, mood: Mood) -> Iterator[Link]:
    for one, other in combinations(group, 2):
        yield Link(one, phrase, other, label, mood, is_mutual=True)


def _mood_around(word: Word, clauses: list[Clause]) -> Mood:
    """ "Ilse's son Bram may come" takes the son for granted, unless someone only says so."""
    if word.quoted:
        return Mood.SAID
    return Mood.ASKED if clauses and clauses[0].mood == Mood.ASKED else Mood.ASSERTED
