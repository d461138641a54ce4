"""What the GM has dismissed, and asking about it again."""

from collections.abc import Iterable

from django.db.models import F

from campaigns.errors import Conflict, NotFound
from campaigns.limits import parse_ids
from campaigns.models import Campaign
from enrichment.anchors import anchor_suggestions
from enrichment.memory import is_outdated
from enrichment.models import Proposer, SuggestionKind, SuggestionStatus
from enrichment.proposing import changing_triage
from enrichment.roster import Roster, pending_suggestions, suggestions_of
from enrichment.sets import TriageSet
from enrichment.triage.cards import Card, Triage, card_of, with_sources

Kind, Status = SuggestionKind, SuggestionStatus
GONE = "This cannot come back: canon says it by now, or its sentence has left the notes."


def dismissed_cards(roster: Roster, within: TriageSet | None = None) -> list[Card]:
    """The latest first. Not those whose source is deleted, nor what canon has come to say."""
    rows = with_sources(suggestions_of(roster.campaign).filter(status=Status.DISMISSED))
    cards = [
        card_of(it, roster)
        for it in rows.order_by(F("decided_at").desc(nulls_last=True), "id")
        if it.source_id or it.proposer == Proposer.CALLER or it.kind == Kind.RELATIONSHIP_TYPE
        if roster.has_ends_of(it) and not (it.corrects_id or is_outdated(it, roster))
    ]
    if within is None:
        return cards
    own = [card for card in cards if within.holds(card.suggestion)]
    used = {card.suggestion.type_name for card in own if card.tie}
    types = (card for card in cards if card.kind == Kind.RELATIONSHIP_TYPE)
    kept = {card.id for card in (*own, *(it for it in types if it.suggestion.type_name in used))}
    return [card for card in cards if card.id in kept]


def reopen_suggestions(campaign: Campaign, ids: Iterable[object]) -> int:
    """With what was dismissed only for their sake, and the new names that they need."""
    wanted = set(parse_ids(list(ids)))
    with changing_triage(campaign):
        dismissed = dismissed_cards(Roster(campaign))
        chosen = [card for card in dismissed if card.id in wanted]
        if not chosen:
            return _check_waiting(campaign, wanted)
        back = [it for it in dismissed if any(_comes_with(it, card) for card in chosen)]
        rows = suggestions_of(campaign).filter(id__any=[card.id for card in back])
        # With no run, the next one cannot fold it away again.
        rows.exclude(kind=Kind.RELATIONSHIP_TYPE).update(run=None)
        rows.update(status=Status.PENDING, batch=None, decided_at=None, folded=False)
        for source in {card.suggestion.source for card in back if card.suggestion.source}:
            anchor_suggestions(source)
        waiting = Triage(campaign).cards
        if not any(card.id in waiting for card in chosen):
            raise Conflict(GONE)
        return sum(card.id in waiting for card in back)


def _check_waiting(campaign: Campaign, ids: set[int]) -> int:
    """Reopening twice is harmless."""
    if not suggestions_of(campaign).filter(id__any=ids).exists():
        raise NotFound("There is no such suggestion in this campaign.")
    if not pending_suggestions(campaign).filter(id__any=ids).exists():
        raise Conflict("Only a dismissed suggestion that canon does not yet say can be reopened.")
    return 0


def _comes_with(other: Card, card: Card) -> bool:
    if other is card or (_needs(card, other) and other.kind == Kind.ENTITY):
        return True
    return other.suggestion.batch in (None, card.suggestion.batch) and _needs(other, card)


def _needs(card: Card, other: Card) -> bool:
    if other.kind == Kind.RELATIONSHIP_TYPE:
        return bool(card.tie) and card.suggestion.type_name == other.suggestion.type_name
    is_newcomer = other.kind == Kind.ENTITY and not other.target
    return is_newcomer and other.subject.key in {end.key for end in card.new_ends}
