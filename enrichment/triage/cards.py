"""The suggestions that wait, in their five groups."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import F, Q
from django.db.models.lookups import Contains

from campaigns.models import Campaign
from enrichment.conflicts.statements import Contradiction
from enrichment.memory import is_outdated
from enrichment.models import Proposer, Suggestion, SuggestionKind
from enrichment.repeats import Neighbour
from enrichment.roster import End, Roster, Tie, pending_suggestions
from knowledge.models import Fact, FactKind
from prose.names import loose_key
from shards.models import Status

Kind = SuggestionKind
_SEVERAL = (FactKind.LOG_ENTRY, FactKind.RELATIONSHIP, FactKind.DESCRIPTION, FactKind.SECRET)


@dataclass
class Card:
    suggestion: Suggestion
    subject: End
    target: End | None = None
    tie: Tie | None = None
    # What is dismissed with it: a proposed type's uses, or the facts about a new entity.
    dependents: list["Card"] = field(default_factory=list)
    conflicts: list[Contradiction] = field(default_factory=list)  # see `mark_conflicts`
    neighbour: Neighbour | None = None  # see `mark_neighbours`
    corrected: Fact | None = None  # what it offers to correct

    @property
    def id(self) -> int:
        return self.suggestion.pk

    @property
    def kind(self) -> str:
        return self.suggestion.kind

    @property
    def can_keep_both(self) -> bool:
        """Whether a correction could stand as a fact of its own."""
        return bool(self.suggestion.text and self.corrected and self.corrected.kind in _SEVERAL)

    @property
    def can_move(self) -> bool:
        """Whether it can be made about someone else. Of stored facts, only a log entry can."""
        return not self.corrected or self.kind == Kind.LOG_ENTRY

    @property
    def new_ends(self) -> list[End]:
        """Those that accepting this creates along the way."""
        ends = [self.target] if self.kind == Kind.ENTITY else [self.subject, self.target]
        return [end for end in ends if end and end.name and not end.known]


@dataclass
class Group:
    kind: SuggestionKind
    cards: list[Card]
    locked: bool = False


def card_of(suggestion: Suggestion, roster: Roster) -> Card:
    fact = roster.corrected(suggestion)
    if suggestion.kind == Kind.RELATIONSHIP:
        tie = roster.tie(suggestion)
        return Card(suggestion, tie.source, tie.target, tie, corrected=fact)
    return Card(suggestion, roster.subject(suggestion), roster.target(suggestion), corrected=fact)


class Triage:
    """Leaves out what canon has come to say, and what rests on a passage that is not canon."""

    def __init__(self, campaign: Campaign) -> None:
        self.roster = Roster(campaign)
        quoted = Q(passage__status=Status.APPROVED) & Q(
            Contains(F("passage__content__text"), F("quote"))
        )
        needs_no_quote = Q(proposer=Proposer.CALLER) | Q(kind=Kind.RELATIONSHIP_TYPE)
        standing = pending_suggestions(campaign).filter(needs_no_quote | quoted)
        rows = standing.select_related("source__session").defer("source__text")
        cards = [
            card_of(suggestion, self.roster)
            for suggestion in rows.order_by("folded", "-score", "id")
            if self.roster.has_ends_of(suggestion) and not is_outdated(suggestion, self.roster)
        ]
        self.newcomers = {
            loose_key(name): card
            for card in cards
            if card.kind == Kind.ENTITY and not card.target
            for name in (*card.suggestion.aliases, card.suggestion.name)
        }
        self.cards = {card.id: card for card in self._linked(cards)}

    @property
    def is_locked(self) -> bool:
        """Whether relationships must wait for the proposed types."""
        return any(card.kind == Kind.RELATIONSHIP_TYPE for card in self.cards.values())

    @property
    def groups(self) -> list[Group]:
        return [
            Group(
                kind,
                [card for card in self.cards.values() if card.kind == kind],
                locked=kind == Kind.RELATIONSHIP and self.is_locked,
            )
            for kind in Kind
        ]

    @property
    def badge(self) -> int:
        return sum(not card.suggestion.folded for card in self.cards.values())

    def _linked(self, cards: list[Card]) -> Iterator[Card]:
        types = {c.suggestion.type_name for c in cards if c.kind == Kind.RELATIONSHIP_TYPE}
        # A relationship whose type has been deleted has nothing to become.
        cards = [c for c in cards if not c.tie or c.tie.type or c.tie.name in types]
        uses = defaultdict(list)
        for card in cards:
            if card.tie and not card.tie.type:
                uses[card.tie.name].append(card)
            for end in card.new_ends:
                if newcomer := self.newcomers.get(end.key):
                    newcomer.dependents.append(card)
        for card in cards:
            if card.kind == Kind.RELATIONSHIP_TYPE:
                card.dependents = uses[card.suggestion.type_name]
                # With a run, it was proposed only for the sake of its uses.
                if card.suggestion.run and not card.dependents:
                    continue
            yield card
