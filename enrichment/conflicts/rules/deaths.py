"""Who is dead, and whether a sentence has them act all the same."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from campaigns.models import Standing
from campaigns.moments import scene_of
from enrichment.conflicts.rules.leads import Lead
from enrichment.conflicts.rules.lines import AFTERLIFE, Line, core_of, is_plainly_so
from enrichment.conflicts.statements import Contradiction, Kind, Side, Statement
from enrichment.findings import PARTY, Named
from enrichment.language.deeds import DEAD, fates_in
from enrichment.language.grammar.clauses import Clause, Mood
from enrichment.language.senses.continuity import CONDUCT
from enrichment.language.ties import links_in

SURE_OF_IDIOM = 0.75
STATUSES = {"dead": True, "alive": False, "missing": False}


class Turn(NamedTuple):
    """A death, or a return to life."""

    entity_id: int
    is_dead: bool
    side: Side
    chance: float = 1


def status_in(lead: Lead) -> Turn | None:
    """A status is in Canonkeep's own words, which need no reading."""
    name, _, status = lead.text.removesuffix(".").rpartition(" is ")
    for known in lead.named:
        is_dead = STATUSES.get(status.lower())
        if name in known.names and (is_dead or (is_dead is False and lead.statement.is_fact)):
            raw = lead.statement.sentences[lead.index].raw
            return Turn(known.id, is_dead, Side(lead.statement, raw, lead.text))
    return None


def turns_in(line: Line) -> Iterator[Turn]:
    for fate in (it for clause in line.reading.clauses for it in fates_in(core_of(clause))):
        # A creature may be a whole species, of which one was killed.
        if not fate.named.id or fate.named.kind != "character":
            continue
        if fate.status == DEAD:
            # In "killing him would ruin everything", nobody dies.
            is_told = fate.clause.is_asserted and fate.clause.word.dep != "csubj"
            # "Faked her death" is too near to "met her death".
            is_oblique = fate.named not in fate.clause.whom and fate.clause.objects
            if is_told and not (is_oblique and fate.chance < SURE_OF_IDIOM):
                yield Turn(fate.named.id, True, line.side, fate.chance)
        # "Is alive" brings nobody back: it contradicts the death.
        elif fate.clause.verb != "be" and fate.clause.mood != Mood.NEGATED:
            yield Turn(fate.named.id, False, line.side)


def left_dead(turns: Iterable[Turn]) -> dict[int, Side]:
    """Those whom canon last left dead, each with the sentence that says so."""
    dead: dict[int, Side] = {}
    for pk, is_dead, side, _ in sorted(turns, key=lambda turn: turn.side.statement.age):
        if side.statement.standing == Standing.PLANNED:
            continue
        if is_dead:
            dead.setdefault(pk, side)
        else:
            dead.pop(pk, None)
    return dead


def dead_acting(line: Line, dead: Mapping[int, Side]) -> Iterator[Contradiction]:
    # A sentence that tells of the death or the return knows of it.
    told = {it.named for it in line.reading.fates if it.status == DEAD or it.clause.verb != "be"}
    for clause in _clauses(line):
        for named, is_current in _deeds(clause, line, dead):
            death = dead[named.id or 0]
            if named in told or not comes_after(line.statement, death.statement, is_current):
                continue
            if is_plainly_so(clause) and not line.speaks_of(AFTERLIFE):
                yield Contradiction(Kind.DEAD, line.side, death, entity_id=named.id)


def acts_in(line: Line, entity_id: int) -> bool:
    asserted = (clause for clause in _clauses(line) if clause.is_asserted)
    return any(next(_deeds(clause, line, [entity_id]), None) for clause in asserted)


def _clauses(line: Line) -> list[Clause]:
    """Also that of "Aldric waves", which the parser takes for one noun."""
    name, *rest = line.reading.words
    verb = rest[0] if rest and name.head is rest[0] and name.dep == "compound" else None
    if verb and verb.head is None and verb.text.islower() and verb.text.endswith("s"):
        return [Clause(replace(verb, lemma=verb.text[:-1]), [name], [], Mood.ASSERTED)]
    return line.reading.clauses


def _deeds(clause: Clause, line: Line, dead: Collection[int]) -> Iterator[tuple[Named, bool]]:
    """Which of the dead act, and whether the wording alone puts it in the story's present."""
    if not _moves_the_story(clause):
        return
    if doers := [named for named in clause.who if named.id in dead]:
        conduct = CONDUCT.of(_wording(clause))
        is_now = not clause.is_past or conduct == "scene" or PARTY in line.reading.named
        yield from ((named, is_now) for named in doers if conduct)
    for link in links_in([], [core_of(clause)]):
        if link.other.id in dead and CONDUCT.of(f"{link.phrase} someone") == "meets":
            yield link.other, not clause.is_past or link.one == PARTY


def _moves_the_story(clause: Clause) -> bool:
    """Unlike "who built it" or "had hidden it", which look back."""
    verb = clause.word
    if any(it.lemma == "have" for it in verb.below("aux")):
        return False
    while verb.dep == "conj" and verb.head:
        verb = verb.head
    is_run_on = verb.dep == "ccomp" and verb.head and verb.index < verb.head.index
    return verb.head is None or bool(is_run_on)


def _wording(clause: Clause) -> str:
    if clause.verb == "be" and clause.complement:
        return "be alive" if clause.complement.lower == "alive" else "be"
    is_at_home = clause.verb == "live" and not clause.is_past and clause.obliques
    return f"live {clause.obliques[0][0]}" if is_at_home else clause.verb


def comes_after(deed: Statement, death: Statement, is_current: bool = True) -> bool:
    if deed.moment is not None and death.moment is not None:
        # A wrap-up retells its whole session, so within one only scenes have an order.
        comparable = deed.session != death.session or bool(scene_of(deed.moment))
        return comparable and deed.moment > death.moment
    # Without both dates, only the order of writing tells. One import's notes have no order.
    together = (deed.source_id and deed.source_id == death.source_id) or (
        deed.resource_id and deed.resource_id == death.resource_id
    )
    return is_current and not together and deed.order > death.order
