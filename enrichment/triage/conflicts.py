"""Conflicts in triage. A suggestion is checked as the fact that it would become."""

from collections.abc import Iterable, Sequence

from campaigns.models import Campaign, Standing
from campaigns.moments import end_of
from enrichment.conflicts.finding import conflicts_of
from enrichment.conflicts.keeping import remember_kept
from enrichment.conflicts.statements import JUST_WRITTEN, Contradiction, Owner, Statement
from enrichment.models import SuggestionKind
from enrichment.triage.cards import Card


def conflicts_of_cards(campaign: Campaign, cards: Iterable[Card]) -> list[Contradiction]:
    # A correction follows the GM's own words, which are checked where they stand.
    cards = (card for card in cards if not card.corrected)
    by_id = {card.id: card for card in cards if card.kind != SuggestionKind.RELATIONSHIP_TYPE}
    found = conflicts_of(campaign, [_statement(card) for card in by_id.values()])
    # A correction to a description is meant to differ from what it corrects.
    return [
        each
        for each in found
        if each.old.raw not in by_id[each.new.statement.id].suggestion.replaces
    ]


def mark_conflicts(campaign: Campaign, cards: dict[int, Card]) -> None:
    for each in conflicts_of_cards(campaign, cards.values()):
        cards[each.new.statement.id].conflicts.append(each)


def acceptable(campaign: Campaign, cards: Sequence[Card], *, in_bulk: bool) -> list[Card]:
    """In bulk, conflicts are left for a look of their own. Accepted alone, both are kept."""
    conflicts = conflicts_of_cards(campaign, cards)
    if not in_bulk:
        remember_kept(campaign, conflicts)
        return list(cards)
    left = {each.new.statement.id for each in conflicts}
    return [card for card in cards if card.id not in left]


def _statement(card: Card) -> Statement:
    suggestion, source, tie = card.suggestion, card.suggestion.source, card.tie
    return Statement(
        owner=Owner.SUGGESTION,
        id=card.id,
        title=card.subject.name,
        text=tie.in_words if tie else suggestion.text,
        order=suggestion.passage_id or JUST_WRITTEN,
        standing=source.standing if source else Standing.LORE,
        moment=source.moment if source else end_of(suggestion.session),
        is_fact=True,
        source_id=suggestion.source_id,
        resource_id=source.resource_id if source else None,
        origin=source.title if source else "",
    )
