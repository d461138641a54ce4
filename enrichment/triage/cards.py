"""The suggestions that wait, in their five groups."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import F, Q, QuerySet
from django.db.models.lookups import Contains

from campaigns.models import Campaign, NoteType, Source
from campaigns.viewpoints import gm_viewpoint
from enrichment.conflicts.statements import Contradiction
from enrichment.memory import is_outdated
from enrichment.models import Proposer, Suggestion, SuggestionKind
from enrichment.repeats import Neighbour
from enrichment.roster import End, Roster, Tie, pending_suggestions
from enrichment.sets import TriageSet
from knowledge.graph import Graph, graph_of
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
    others: list[End] = field(default_factory=list)  # who else a log entry concerns
    # The sets that it is triaged in. A type is in each that uses it.
    sets: set[TriageSet] = field(default_factory=set)
    locked: bool = False

    @property
    def id(self) -> int:
        return self.suggestion.pk

    @property
    def kind(self) -> str:
        return self.suggestion.kind

    @property
    def holder(self) -> End | None:
        return self.target if self.kind == Kind.LOG_ENTRY else None

    @property
    def hook_resolved(self) -> Source | None:
        hook = self.suggestion.resolves
        return hook if hook and hook.note_type == NoteType.PLOT_HOOK and not hook.resolved else None

    @property
    def may_unmask(self) -> bool:
        """An alias that is no short form of the name, such as "the masked man" for the mayor."""
        if self.kind != Kind.ENTITY or not self.target:
            return False
        theirs, own = (loose_key(it.name).split() for it in (self.target, self.subject))
        is_shorter = all(any(word.startswith(part) for word in theirs) for part in own)
        return not is_shorter and not set(theirs) <= set(own)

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
        tie = roster.tie_offered(suggestion)
        return Card(suggestion, tie.source, tie.target, tie, corrected=fact)
    ends = roster.subject(suggestion), roster.target(suggestion)
    return Card(suggestion, *ends, corrected=fact, others=roster.others(suggestion))


def with_sources(suggestions: QuerySet[Suggestion]) -> QuerySet[Suggestion]:
    """Loaded with all that a card shows."""
    rows = suggestions.select_related("source__session", "source__parent", "resolves")
    return rows.defer("source__text", "source__parent__text", "resolves__text")


def gathered(cards: Iterable[Card], roster: Roster) -> list[list[Card]]:
    """Those of one kind about one entity, where the first of them stood."""
    found = defaultdict(list)
    for card in cards:
        stands_alone = card.corrected or card.kind == Kind.RELATIONSHIP_TYPE
        about = card.id if stands_alone else roster.about(card.suggestion).key
        found[card.kind, card.suggestion.folded, about].append(card)
    return list(found.values())


class Triage:
    """Leaves out what canon has come to say, and what rests on a passage that is not canon."""

    def __init__(self, campaign: Campaign) -> None:
        self.roster = Roster(campaign)
        quoted = Q(passage__status=Status.APPROVED) & Q(
            Contains(F("passage__content__text"), F("quote"))
        )
        needs_no_quote = Q(proposer=Proposer.CALLER) | Q(kind=Kind.RELATIONSHIP_TYPE)
        standing = pending_suggestions(campaign).filter(needs_no_quote | quoted)
        rows = with_sources(standing)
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
        types = [card for card in self.cards.values() if card.kind == Kind.RELATIONSHIP_TYPE]
        locked = {within for card in types for within in card.sets}
        for card in self.cards.values():
            card.locked = card.kind == Kind.RELATIONSHIP and not locked.isdisjoint(card.sets)

    @property
    def is_locked(self) -> bool:
        """Whether the relationships of any set must wait for its proposed types."""
        return any(card.kind == Kind.RELATIONSHIP_TYPE for card in self.cards.values())

    @property
    def groups(self) -> list[Group]:
        return self.groups_of(None)

    def groups_of(self, within: TriageSet | None) -> list[Group]:
        """Best first, with those about one entity together. Without a set, of all of them."""
        cards = self.cards_of(within)
        has_types = any(card.kind == Kind.RELATIONSHIP_TYPE for card in cards)
        ordered = [card for together in gathered(cards, self.roster) for card in together]
        return [
            Group(
                kind,
                [card for card in ordered if card.kind == kind],
                locked=kind == Kind.RELATIONSHIP and has_types,
            )
            for kind in Kind
        ]

    def cards_of(self, within: TriageSet | None) -> list[Card]:
        """With the types that lock them, even if those come from another source of the session."""
        if within is None:
            return list(self.cards.values())
        own = {card.id for card in self.cards.values() if within.holds(card.suggestion)}
        locked = {it for pk in own if self.cards[pk].locked for it in self.cards[pk].sets}
        return [
            card
            for card in self.cards.values()
            if (
                not card.sets.isdisjoint({within, *locked})
                if card.kind == Kind.RELATIONSHIP_TYPE
                else card.id in own
            )
        ]

    @cached_property
    def graph(self) -> Graph:
        return graph_of(gm_viewpoint(self.roster.campaign))

    @property
    def badge(self) -> int:
        return sum(not card.suggestion.folded for card in self.cards.values())

    def _linked(self, cards: list[Card]) -> Iterator[Card]:
        uses = defaultdict(list)
        for card in cards:
            card.sets = {TriageSet.of(card.suggestion)}
            if card.tie and not card.tie.type:
                uses[card.tie.name].append(card)
            for end in card.new_ends:
                if newcomer := self.newcomers.get(end.key):
                    newcomer.dependents.append(card)
        for card in cards:
            if card.kind == Kind.RELATIONSHIP_TYPE:
                card.dependents = uses[card.suggestion.type_name]
                # With a run, it was proposed only for the sake of its uses.
                card.sets = set() if card.suggestion.run else card.sets
                card.sets.update(*(use.sets for use in card.dependents))
            if card.sets:
                yield card
