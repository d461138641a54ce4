"""Running every rule over some statements, reading no more of canon than they call for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Protocol

from ai.errors import ModelUnavailable
from campaigns.models import Standing
from enrichment.conflicts.rules import deaths, ties
from enrichment.conflicts.rules.house_rules import NUMBER, HouseRules
from enrichment.conflicts.rules.leads import FATE, Lead, leads_in, subject_of
from enrichment.conflicts.rules.lines import Line, line_of
from enrichment.conflicts.statements import Contradiction, Kind, Statement
from enrichment.language.pipelines import can_read
from knowledge.directory import Directory

ANYTHING = ""
DEEPEST_NESTING = 5
SURE_OF_DEATH = 0.85


class Canon(Protocol):
    """Each method may return more than it is asked for."""

    directory: Directory

    def saying(self, cue: str, entity_ids: Collection[int]) -> Iterable[Statement]: ...

    def about(self, entity_id: int) -> Iterable[Statement]: ...

    def house_rules(self) -> Iterable[Statement]: ...


def reads_sentences(language: str) -> bool:
    """If not, only what Canonkeep words itself is compared, and house rules."""
    return language == "en" and can_read(language)


def contradictions_by_rule(statements: Sequence[Statement], canon: Canon) -> list[Contradiction]:
    checked = [each for each in statements if each.standing != Standing.REFERENCE]
    try:
        found = _Comparison(checked, canon, reads_sentences(canon.directory.language)).of_entities()
    except ModelUnavailable:  # A damaged model must not stop anything from being saved.
        found = _Comparison(checked, canon, reads=False).of_entities()
    return [later_first(each) for each in (*found, *_of_house_rules(checked, canon))]


def _of_house_rules(statements: Sequence[Statement], canon: Canon) -> Iterator[Contradiction]:
    if numbered := [each for each in statements if NUMBER.search(each.text)]:
        rules = HouseRules(each for each in canon.house_rules() if each.is_house_rule)
        for statement in numbered:
            yield from rules.broken_by(statement)


def later_first(found: Contradiction) -> Contradiction:
    if found.kind != Kind.DEAD and _is_earlier(found.new.statement, found.old.statement):
        return Contradiction(found.kind, found.old, found.new)
    return found


def _is_earlier(one: Statement, other: Statement) -> bool:
    """A candidate is always the newcomer. In canon, dates decide, or else the order of writing."""
    if not one.is_canon:
        return False
    is_dated = one.moment is not None and other.moment is not None
    return one.age < other.age if is_dated else one.order < other.order


class _Comparison:
    """A sentence is parsed only once another has been found that it could be at odds with."""

    def __init__(self, statements: Sequence[Statement], canon: Canon, reads: bool) -> None:
        self.canon, self.directory, self.reads = canon, canon.directory, reads
        self.named = {each: self._named_in(each) for each in statements if len(self.directory)}
        self.leads = cache(self._leads)
        self.line = cache(self._line)
        self.around = cache(self._around)

    def of_entities(self) -> list[Contradiction]:
        return [*self._dead_acting(), *self._two_answers()]

    def _dead_acting(self) -> Iterator[Contradiction]:
        naming = defaultdict(list)
        for statement, ids in self.named.items():
            for known in filter(None, map(self.directory.get, ids)):
                if known.kind in ("character", "creature"):
                    naming[known.id].append(statement)
        if not (naming and self.reads):
            return
        dead = deaths.left_dead(self._turns(naming))
        for statement, ids in self.named.items():
            gone = {
                pk for pk in ids & dead.keys() if deaths.comes_after(statement, dead[pk].statement)
            }
            for lead in self.leads(statement) if gone else ():
                if any(known.id in gone for known in lead.named) and (line := self.line(lead)):
                    yield from deaths.dead_acting(line, dead)

    def _turns(self, naming: dict[int, list[Statement]]) -> Iterator[deaths.Turn]:
        """Of those who are named again after a sentence that may tell of their death."""
        leads = self._in_canon(naming)
        at_stake = {
            known.id
            for lead in leads
            for known in lead.named
            if any(deaths.comes_after(each, lead.statement) for each in naming.get(known.id, ()))
            and FATE in lead.signs
        }
        for lead in leads:
            if not any(known.id in at_stake for known in lead.named):
                continue
            if status := deaths.status_in(lead):
                yield status
            elif FATE in lead.signs and (line := self.line(lead)):
                for turn in deaths.turns_in(line):
                    if not (turn.is_dead and self._is_misread(turn, lead, leads)):
                        yield turn

    def _is_misread(self, death: deaths.Turn, told_in: Lead, leads: list[Lead]) -> bool:
        """Which would raise an alarm at every later deed.

        So it is if its own text goes on to have them act or, if it is in doubt, two later texts do.
        """
        origin, belying = told_in.statement, set()
        for lead in leads:
            each = lead.statement
            is_own = (_story(each), each.moment) == (_story(origin), origin.moment)
            if is_own:
                counts = (each.order, lead.index) > (origin.order, told_in.index)
            else:
                counts = death.chance < SURE_OF_DEATH and deaths.comes_after(each, origin)
            if not (counts and any(known.id == death.entity_id for known in lead.named)):
                continue
            if (line := self.line(lead)) and deaths.acts_in(line, death.entity_id):
                belying.add(_story(each))
                if is_own or len(belying) > 1:
                    return True
        return False

    def _two_answers(self) -> Iterator[Contradiction]:
        several = [each for each, ids in self.named.items() if len(ids) > 1]
        asked = self._by_question(lead for each in several for lead in self.leads(each))
        if not asked:
            return
        answered = self._by_question(self._in_canon({about[0] for _, about in asked}))
        for question, news in asked.items():
            olds = answered.get(question, [])
            if not olds or len({_story(lead.statement) for lead in (*news, *olds)}) == 1:
                continue
            standing = self._answers(olds, question)
            for new in self._answers(news, question) if standing else ():
                for old in standing:
                    if self._clash(new, old):
                        yield Contradiction(new.kind, new.line.side, old.line.side)

    def _by_question(self, leads: Iterable[Lead]) -> dict[ties.Question, list[Lead]]:
        found = defaultdict(list)
        for lead in leads:
            for kind, about in ties.questions_of(lead):
                is_told = self.reads and kind in lead.signs
                if is_told or ties.in_own_words(lead, self.directory):
                    found[kind, about].append(lead)
        return found

    def _answers(self, leads: list[Lead], question: ties.Question) -> list[ties.Tie]:
        return [tie for lead in leads for tie in self._ties(lead) if tie.question == question]

    def _ties(self, lead: Lead) -> Iterable[ties.Tie]:
        if (own := ties.in_own_words(lead, self.directory)) is not None:
            return own
        return ties.ties_in(line) if (line := self.line(lead)) else ()

    def _clash(self, new: ties.Tie, old: ties.Tie) -> bool:
        one, other = new.line.statement, old.line.statement
        if (one.owner, one.id) == (other.owner, other.id):
            return False
        later, earlier = (old, new) if _is_earlier(one, other) else (new, old)
        return ties.clash(later, earlier, self._is_within)

    def _is_within(self, inner: int, outer: int) -> bool:
        reached = {inner}
        for _ in range(DEEPEST_NESTING):
            reached |= {around for each in reached for around in self.around(each)}
        return outer in reached

    def _around(self, entity_id: int) -> set[int]:
        """The places that a place is in, or the factions that someone is of."""
        known = self.directory.get(entity_id)
        wanted = "location" if known and known.kind == "location" else "faction"
        # Any that its page names may be, and a miss is better than a false alarm.
        texts = (each.text for each in self.canon.about(entity_id))
        named = (it.entity for text in texts for it in self.directory.mentions(text))
        return {each.id for each in named if each.kind == wanted}

    def _in_canon(self, entity_ids: Collection[int]) -> list[Lead]:
        statements = self.canon.saying(ANYTHING, entity_ids)
        return [
            lead
            for each in statements
            if not (self.named.get(each) or self._named_in(each)).isdisjoint(entity_ids)
            for lead in self.leads(each)
        ]

    def _leads(self, statement: Statement) -> list[Lead]:
        return list(leads_in(statement, self.directory))

    def _line(self, lead: Lead) -> Line | None:
        return line_of(lead, self.directory)

    def _named_in(self, statement: Statement) -> set[int]:
        ids = {mention.entity.id for mention in self.directory.mentions(statement.text)}
        subject = subject_of(statement, self.directory)
        return ids | {subject.id} if subject else ids


def _story(statement: Statement) -> object:
    return statement.source_id or (statement.owner, statement.id)
