"""Setting who a suggestion is about."""

from campaigns.errors import BadInput, NotFound
from campaigns.limits import checked_line, parse_id
from enrichment.models import Suggestion
from enrichment.roster import End, Roster


def end_given(roster: Roster, given: str | int, what: str) -> End:
    name = checked_line(str(given), what=what)
    if known := roster.directory.get(parse_id(name)):
        return End(known.name, known.kind, known)
    if len(namesakes := roster.named(name)) > 1:
        raise BadInput(f"Several entities are called {name}. Give the id of one.")
    if not namesakes and name.isdigit():
        raise NotFound("There is no such entity in this campaign.")
    return roster.end(name)


def set_subject(suggestion: Suggestion, end: End) -> None:
    suggestion.name, suggestion.entity_kind = end.name, end.kind
    suggestion.entity_id = end.known.id if end.known else None


def set_target(suggestion: Suggestion, end: End) -> None:
    suggestion.target_name, suggestion.target_kind = end.name, end.kind
    suggestion.target_id = end.known.id if end.known else None


def check_two_ends(suggestion: Suggestion, roster: Roster) -> None:
    tie = roster.tie(suggestion)
    if tie.source.key == tie.target.key:
        raise BadInput("A relationship needs two different entities.")
