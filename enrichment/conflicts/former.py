"""Released functions of the conflict rules, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

import re
from collections.abc import Iterable, Iterator

from enrichment.conflicts.rules.deaths import left_dead, turns_in
from enrichment.conflicts.rules.leads import leads_in
from enrichment.conflicts.rules.lines import Line, line_of
from enrichment.conflicts.statements import Side, Statement
from knowledge.directory import Directory


def lines_of(
    statement: Statement, directory: Directory, cue: re.Pattern[str] | None = None
) -> Iterator[Line]:
    for lead in leads_in(statement, directory):
        if (not cue or cue.search(f" {lead.text.lower()}")) and (line := line_of(lead, directory)):
            yield line


def deaths_in(lines: Iterable[Line]) -> dict[int, Side]:
    return left_dead(turn for line in lines for turn in turns_in(line))


def places_around(lines: Iterable[Line]) -> set[int]:
    named = (each for line in lines for each in line.reading.named)
    return {each.id for each in named if each.id and each.kind in ("location", "faction")}
