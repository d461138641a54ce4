"""Who holds what, who is where and who is whose friend: things with one answer at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from campaigns.models import Standing
from enrichment.conflicts.rules.leads import Lead
from enrichment.conflicts.rules.lines import Line, core_of, is_plainly_so, named_as
from enrichment.conflicts.statements import Kind
from enrichment.findings import Named
from enrichment.language.grammar.clauses import Clause
from enrichment.language.reading import Reading
from enrichment.language.senses.continuity import CLAIM
from enrichment.language.ties import links_in
from knowledge.directory import Directory

ACTORS = ("character", "faction", "creature")
# What the labels of the ready-made relationship types claim.
OWN_WORDS = {
    "owns": "holder",
    "is owned by": "holder_back",
    "is located at": "home",
    "is the location of": "home_back",
    "is headquartered at": "seat",
    "is the headquarters of": "seat_back",
    "is a friend of": "friend",
    "is allied with": "friend",
    "is an enemy of": "enemy",
}
# Whom each claim puts in one place. A species can be in many, and people stand about anywhere.
PLACED = {
    "home": ("character", "location", "item"),
    "site": ("location", "item"),
    "seat": ("character", "faction"),
}
ENDED = "No longer so:"

Nesting = Callable[[int, int], bool]
Question = tuple[Kind, tuple[int, ...]]


@dataclass(frozen=True)
class Tie:
    """Two ties with one `question` and different `answer`s cannot both hold."""

    kind: Kind
    about: tuple[int, ...]
    answer: int
    line: Line

    @property
    def question(self) -> Question:
        return self.kind, self.about


def questions_of(lead: Lead) -> Iterator[Question]:
    """Those that it could answer, going by the kinds of its names alone."""
    if lead.text.startswith(ENDED):
        return
    actors = sorted(known.id for known in lead.named if known.kind in ACTORS)
    places = {known for known in lead.named if known.kind == "location"}
    yield from ((Kind.STANCE, pair) for pair in combinations(actors, 2))
    for known in lead.named:
        if known.kind == "item" and actors:
            yield Kind.HOLDER, (known.id,)
        if places - {known}:
            yield Kind.LOCATION, (known.id,)


def in_own_words(lead: Lead, directory: Directory) -> list[Tie] | None:
    """A relationship's sentence needs no reading. None if this is not one."""
    text, mentions = lead.text, directory.mentions(lead.text)
    if len(mentions) != 2:
        return None
    one, other = mentions
    label = text[one.end : other.start].lower().strip().removesuffix(" the")
    is_all = text[: one.start].lower() in ("", "the ") and text[other.end :] in ("", ".")
    if not is_all or label not in OWN_WORDS:
        return None
    line = Line(lead.statement, Reading(text, []), lead.statement.sentences[lead.index].raw)
    return list(_tie(OWN_WORDS[label], named_as(one.entity), named_as(other.entity), line))


def ties_in(line: Line) -> Iterator[Tie]:
    for clause in filter(_holds_now, line.reading.clauses):
        links = links_in([], [core_of(clause)])
        for link in links:
            # "Ilse and Tobin own it" names no one holder.
            is_shared = any(it.phrase == link.phrase and it != link for it in links)
            # A former ally is none, and nor is one who "poses as" an ally.
            is_so = link.mood == clause.mood and (clause.verb == "be" or not link.is_role)
            claim = CLAIM.of(link.phrase) if is_so else ""
            if claim in ("friend", "enemy") or not (is_shared or link.is_mutual):
                yield from _tie(claim, link.one, link.other, line)


def _holds_now(clause: Clause) -> bool:
    verb = clause.word
    is_present = "Tense=Pres" in (verb.first("aux", "auxpass") or verb).morph
    is_conditional = verb.dep == "advcl" or any(
        it.first("mark", "advmod") for it in verb.below("advcl")
    )
    return is_present and not is_conditional and is_plainly_so(clause)


def _tie(claim: str, a: Named, b: Named, line: Line) -> Iterator[Tie]:
    if claim.endswith("_back"):
        claim, a, b = claim.removesuffix("_back"), b, a
    if not (a.id and b.id) or a == b:
        return
    if claim == "holder" and a.kind in ACTORS and b.kind == "item":
        yield Tie(Kind.HOLDER, (b.id,), a.id, line)
    elif a.kind in PLACED.get(claim, ()) and b.kind == "location":
        yield Tie(Kind.LOCATION, (a.id,), b.id, line)
    elif claim in ("friend", "enemy") and a.kind in ACTORS and b.kind in ACTORS:
        yield Tie(Kind.STANCE, (min(a.id, b.id), max(a.id, b.id)), claim == "friend", line)


def clash(new: Tie, old: Tie, is_within: Nesting) -> bool:
    """For two ties with the same question."""
    one, other = new.line.statement, old.line.statement
    if new.answer == old.answer or one is other:
        return False
    # One source may tell of a change, or list both. What happened outranks what was planned.
    is_one_story = one.source_id and one.source_id == other.source_id
    if is_one_story or (other.standing, one.standing) == (Standing.PLANNED, Standing.HAPPENED):
        return False
    if new.kind == Kind.STANCE:
        return True
    # "Tam carries it for Ilse" knows of both.
    if _names(new.line, old.answer) or _names(old.line, new.answer):
        return False
    return not (is_within(new.answer, old.answer) or is_within(old.answer, new.answer))


def _names(line: Line, entity_id: int) -> bool:
    return any(named.id == entity_id for named in line.reading.named)
