"""Running every rule over some statements, reading no more of canon than they call for."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import Protocol

from campaigns.models import Standing
from enrichment.conflicts.rules import deaths, ties
from enrichment.conflicts.rules.house_rules import NUMBER, HouseRules
from enrichment.conflicts.rules.lines import Line, lines_of, subject_of
from enrichment.conflicts.statements import Contradiction, Kind, Statement
from knowledge.directory import Directory

TIE_CUE = re.compile(ties.CUE)
DEEPEST_NESTING = 5


class Canon(Protocol):
    """Each method may return more than it is asked for."""

    directory: Directory

    def saying(self, cue: str, entity_ids: Collection[int]) -> Iterable[Statement]: ...

    def about(self, entity_id: int) -> Iterable[Statement]: ...

    def house_rules(self) -> Iterable[Statement]: ...


def contradictions_by_rule(statements: Sequence[Statement], canon: Canon) -> list[Contradiction]:
    checked = [each for each in statements if each.standing != Standing.REFERENCE]
    found = [*_Comparison(checked, canon).of_entities(), *_of_house_rules(checked, canon)]
    return [later_first(each) for each in found]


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
    def __init__(self, statements: Sequence[Statement], canon: Canon) -> None:
        self.canon, self.directory = canon, canon.directory
        self.named = {each: self._named_in(each) for each in statements if len(self.directory)}
        self.lines = cache(self._lines)
        self.around = cache(self._around)

    def of_entities(self) -> Iterator[Contradiction]:
        yield from self._dead_acting()
        yield from self._two_answers()

    def _dead_acting(self) -> Iterator[Contradiction]:
        named = {pk for ids in self.named.values() for pk in ids}
        mortal = {pk for pk in named if (k := self.directory.get(pk)) and k.kind in ties.ACTORS}
        if not mortal:
            return
        obituaries = self.canon.saying(deaths.CUE, mortal)
        dead = deaths.deaths_in(line for each in obituaries for line in self.lines(each))
        for statement, ids in self.named.items():
            for line in self.lines(statement) if ids & dead.keys() else ():
                yield from deaths.dead_acting(line, dead)

    def _two_answers(self) -> Iterator[Contradiction]:
        new_ties = self._ties(each for each, ids in self.named.items() if len(ids) > 1)
        if not new_ties:
            return
        standing = defaultdict(list)
        for tie in self._ties(self.canon.saying(ties.CUE, {tie.about[0] for tie in new_ties})):
            standing[tie.question].append(tie)
        for new in new_ties:
            for old in standing[new.question]:
                if self._clash(new, old):
                    yield Contradiction(new.kind, new.line.side, old.line.side)

    def _clash(self, new: ties.Tie, old: ties.Tie) -> bool:
        one, other = new.line.statement, old.line.statement
        if (one.owner, one.id) == (other.owner, other.id):
            return False
        later, earlier = (old, new) if _is_earlier(one, other) else (new, old)
        return ties.clash(later, earlier, self._is_within)

    def _ties(self, statements: Iterable[Statement]) -> list[ties.Tie]:
        return [
            tie
            for statement in statements
            if TIE_CUE.search(f" {statement.text.lower()}")
            for line in lines_of(statement, self.directory, TIE_CUE)
            if TIE_CUE.search(line.text)
            for tie in ties.ties_in(line)
        ]

    def _is_within(self, inner: int, outer: int) -> bool:
        reached = {inner}
        for _ in range(DEEPEST_NESTING):
            reached |= {around for each in reached for around in self.around(each)}
        return outer in reached

    def _around(self, entity_id: int) -> set[int]:
        """The places that a place is in, or the factions that someone is of."""
        known = self.directory.get(entity_id)
        lines = (line for each in self.canon.about(entity_id) for line in self.lines(each))
        around = ties.places_around(lines)
        wanted = "location" if known and known.kind == "location" else "faction"
        return {pk for pk in around if (it := self.directory.get(pk)) and it.kind == wanted}

    def _lines(self, statement: Statement) -> list[Line]:
        return list(lines_of(statement, self.directory))

    def _named_in(self, statement: Statement) -> set[int]:
        ids = {mention.entity.id for mention in self.directory.mentions(statement.text)}
        subject = subject_of(statement, self.directory)
        return ids | {subject.id} if subject else ids
