"""Telling that a group's name is the party's own, as "the Grey Company" may be in a write-up."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from enrichment.briefing import Briefing
from enrichment.findings import PARTY, Finding, Named
from enrichment.language.grammar.clauses import Clause
from enrichment.language.grammar.words import Word
from enrichment.language.senses import VIEWPOINT
from enrichment.lines import Line
from prose.words import IRREGULAR_PAST

LEAST_DEEDS = 2
PARTS = ("rest", "members", "remainder", "all")


@dataclass
class _Signs:
    """Of one name, in how many sentences each is seen."""

    is_many: bool = False
    has_article: bool = False
    followed: int = 0  # It does what only those do whom a story follows: it decides, it rests.
    watched: int = 0
    opposed: int = 0

    @property
    def is_party(self) -> bool:
        """Every guild and tribe is "the" something, so such a name has more to prove."""
        if not self.is_many or self.opposed * 2 >= self.followed:
            return False
        if self.has_article:
            return self.followed >= max(3, 3 * self.watched)
        return self.followed >= self.watched / 2


def heroes_in(briefing: Briefing) -> list[Named]:
    """The party's members who are named. If none is marked: those with a page who act the most."""
    if briefing.party:
        return [named for named in briefing.named if named.id in briefing.party]
    deeds = Counter(
        named
        for line in briefing.lines
        for clause in line.reading.clauses
        for named in clause.who
        if named.id and named.kind == "character"
    )
    return [named for named, count in deeds.items() if count >= LEAST_DEEDS]


def party_name(briefing: Briefing) -> Named | None:
    """The group whom the story follows about, and who never meet the party or its heroes."""
    lines = briefing.lines if briefing.happened and briefing.language == "en" else []
    said = Counter(w.lower for it in lines for w in it.reading.words if w.named == PARTY)
    if said["we"] * 2 > said.total():  # Whoever says "we" has no use for the name.
        return None
    signs: dict[Named, _Signs] = defaultdict(_Signs)
    heroes = {PARTY, *heroes_in(briefing)}
    for line, following in pairwise([*lines, None]):
        assert line
        words = line.reading.words
        for word in words:
            if word.named and word.lower in ("he", "she") and not word.guessed:
                signs[word.named].opposed += 1
            elif word.is_name and word.named and _may_be_group(word):
                _note(signs[word.named], word, line.reading.clauses, heroes)
                signs[word.named].is_many |= _becomes_they(word, words, following)
    groups = [named for named in signs if signs[named].is_party]
    return max(groups, key=lambda named: signs[named].followed, default=None)


def with_party_named(findings: Iterable[Finding], briefing: Briefing) -> Iterator[Finding]:
    """So that one party gets no second page."""
    group = party_name(briefing) or PARTY

    def own(named: Named) -> Named:
        return replace(group, kind=PARTY.kind) if named in (PARTY, group) else named

    for finding in findings:
        concerned = dict.fromkeys(map(own, (finding.subject, *finding.others)))
        subject, *others = concerned
        if others and subject == own(PARTY) and not (finding.status or finding.holder):
            subject, others = others[0], [*others[1:], subject]
        target, holder = (it and own(it) for it in (finding.target, finding.holder))
        if target != subject:
            yield replace(
                finding, subject=subject, others=tuple(others), target=target, holder=holder
            )


def _may_be_group(name: Word) -> bool:
    """The kind of a name that has no page yet is only a guess, but one bare word is a person."""
    assert name.named
    if name.named.id is None and name.named.kind in ("character", "faction", "other"):
        return " " in name.text or bool(name.first("det"))
    return name.named.kind == "faction"


def _becomes_they(name: Word, words: list[Word], following: Line | None) -> bool:
    """With nobody else in its sentence, it is "they" there or at the start of the next."""
    others = [it for it in words if it.is_name and it.named and it.named.kind == "character"]
    later = [*words[name.index :], *(following.reading.words[:1] if following else [])]
    is_alone = name.dep == "nsubj" and not set(others) - {name}
    is_alone &= not any(
        it.lower == "them" or (it.named == PARTY and it.pos != "PRON") for it in words
    )
    return is_alone and any(it.lower in ("they", "their") for it in later)


def _note(signs: _Signs, name: Word, clauses: list[Clause], heroes: set[Named]) -> None:
    assert name.named
    whole = name.head.head if name.head and name.head.lower == "of" else None
    is_parted = whole is not None and whole.lower in PARTS
    own = [
        it for it in clauses if it.is_asserted and name in it.subjects and not name.first("conj")
    ]
    is_followed = any(
        VIEWPOINT.of(it.verb) or (it.what and VIEWPOINT.of(f"{it.verb} {it.what}")) for it in own
    )
    # "Bram thanks the Company" sets a hero apart from it, and so does "the Company thanks Bram".
    meets = any(heroes & set(it.whom) for it in clauses if name.named in it.who) or any(
        heroes & set(it.who) and name in [*it.objects, *(noun for _, noun in it.obliques)]
        for it in clauses
    )
    signs.has_article |= bool(name.first("det"))
    signs.is_many |= is_parted or any(map(_is_plural, own))
    signs.followed += is_parted or is_followed
    signs.watched += bool(own) and not is_followed
    signs.opposed += meets


def _is_plural(clause: Clause) -> bool:
    """By its verb, or as in "packs their bags" and "arms themselves"."""
    verb = clause.word
    finite = verb.first("aux") or verb
    if finite.tag == "VBP" and finite.lower not in IRREGULAR_PAST:
        return True
    near = [*clause.objects, *(it for noun in clause.objects for it in noun.below("poss"))]
    return verb.head is None and any(it.lower in ("their", "themselves") for it in near)
