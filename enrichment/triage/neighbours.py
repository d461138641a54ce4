"""What a suggested description or log entry is much like, to be shown beside it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import Q

from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.repeats import Neighbour, nearest
from enrichment.roster import Roster, suggestions_of
from enrichment.triage.cards import Card, Triage
from knowledge.models import Fact, FactKind
from prose.sentences import sentences
from shards.models import Status

Kind = SuggestionKind
PROSE = (Kind.DESCRIPTION, Kind.LOG_ENTRY)


def mark_neighbours(triage: Triage, cards: Iterable[Card]) -> None:
    """One that says already what it replaces needs none."""
    cards = [card for card in cards if card.kind in PROSE and not card.suggestion.replaces]
    if not cards:
        return
    facts, others = _facts(triage.roster, cards), _other_suggestions(triage)
    for card in cards:
        it, subject = card.suggestion, card.subject
        candidates = [
            *_in_canon(it, facts[subject.key]),
            *(
                Neighbour(other.text, status, other.pk)
                for other, status in others[it.kind, subject.key]
                if other.pk < it.pk or status == Status.REJECTED
            ),
        ]
        card.neighbour = nearest(it.text, candidates, names=_names_of(card, triage))


def _names_of(card: Card, triage: Triage) -> list[str]:
    """To be about the same people is no likeness, under whichever of their names."""
    ends = (card.subject, *card.others)
    newcomers = filter(None, (triage.newcomers.get(end.key) for end in ends))
    aliases = [alias for newcomer in newcomers for alias in newcomer.suggestion.aliases]
    return [*(name for end in ends for name in end.names), *aliases]


def _in_canon(suggestion: Suggestion, facts: list[Fact]) -> Iterator[Neighbour]:
    part = FactKind.SECRET if suggestion.secret else FactKind.DESCRIPTION
    for fact in facts:
        if suggestion.kind == Kind.LOG_ENTRY and fact.kind == FactKind.LOG_ENTRY:
            when = "" if fact.shard.session is None else f"Session {fact.shard.session}"
            yield Neighbour(fact.value, Status.APPROVED, fact.pk, when)
        elif suggestion.kind == Kind.DESCRIPTION and fact.kind == part:
            yield from (Neighbour(it, Status.APPROVED, fact.pk) for it in sentences(fact.value))


def _facts(roster: Roster, cards: list[Card]) -> dict[str, list[Fact]]:
    ids = {pk for card in cards if card.subject.known for pk in card.subject.known.member_ids}
    kinds = (FactKind.DESCRIPTION, FactKind.SECRET, FactKind.LOG_ENTRY)
    found = defaultdict(list)
    concerning = Q(entity__any=ids) | Q(other_ids__overlap=list(ids))
    for fact in roster.facts.filter(concerning, kind__in=kinds).select_related("shard"):
        for pk in (fact.entity_id, *fact.other_ids):
            found[roster.end("", "", pk).key].append(fact)
    return found


def _other_suggestions(triage: Triage) -> dict[tuple[str, str], list[tuple[Suggestion, str]]]:
    roster = triage.roster
    dismissed = suggestions_of(roster.campaign).filter(status=SuggestionStatus.DISMISSED)
    found = defaultdict(list)
    for suggestion, status in (
        *((card.suggestion, Status.STAGING.value) for card in triage.cards.values()),
        *(
            (it, Status.REJECTED.value)
            for it in dismissed.filter(kind__in=PROSE).exclude(decided_at=None)
        ),
    ):
        if suggestion.kind in PROSE and not suggestion.corrects_id:
            for end in (roster.subject(suggestion), *roster.others(suggestion)):
                found[suggestion.kind, end.key].append((suggestion, status))
    return found
