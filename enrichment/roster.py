"""A campaign's entities and types as they stand, for making sense of suggestions."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import QuerySet

from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from enrichment.findings import PARTY, KnownType, Named
from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from knowledge.directory import Known, directory_of
from knowledge.models import EntityKind, Fact, FactKind, RelationshipType
from knowledge.models.types import GENERAL, tie_key
from knowledge.relationship_types import TypeBook, type_key
from knowledge.wording import tie_in_words
from prose.names import loose_key

Identity = tuple[str, str, str]
MEMBERSHIP = "member_of"


@dataclass(frozen=True)
class End:
    """Who a suggestion is about. Without `known`, accepting it creates them."""

    name: str
    kind: str
    known: Known | None = None

    @property
    def key(self) -> str:
        return f"#{self.known.id}" if self.known else loose_key(self.name)

    @property
    def names(self) -> tuple[str, ...]:
        return self.known.names if self.known else (self.name,)

    @property
    def is_party(self) -> bool:
        """The party's page is the one that goes by that name, or has it as an alias."""
        return loose_key(PARTY.name) in map(loose_key, self.names)


@dataclass(frozen=True)
class Tie:
    """A relationship the right way round. Without `type`, its type is only proposed."""

    source: End
    name: str
    target: End
    type: RelationshipType | None = None
    own_words: str = ""

    @property
    def label(self) -> str:
        return self.type.label if self.type else self.name.replace("_", " ")

    @property
    def in_words(self) -> str:
        return tie_in_words(self.source.name, self.label, self.target.name, self.own_words)

    @property
    def identity(self) -> Identity:
        ends = self.source.key, self.target.key
        if self.type is None:
            return self.name, *ends
        return tie_key(self.name, self.type.inverse_name, *ends, self.own_words)

    @property
    def is_joining_party(self) -> bool:
        is_membership = self.type is not None and self.name == MEMBERSHIP
        return is_membership and self.target.is_party and self.source.kind == EntityKind.CHARACTER


def suggestions_of(campaign: Campaign) -> QuerySet[Suggestion]:
    return Suggestion.objects.of(campaign)


def pending_suggestions(campaign: Campaign) -> QuerySet[Suggestion]:
    return suggestions_of(campaign).filter(status=SuggestionStatus.PENDING)


def known_types(types: list[RelationshipType]) -> list[KnownType]:
    return [KnownType(t.name, t.inverse_name, t.label, t.inverse_label, t.symmetric) for t in types]


class Roster:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.directory = directory_of(gm_viewpoint(campaign))

    @cached_property
    def book(self) -> TypeBook:
        return TypeBook(self.campaign)

    @property
    def facts(self) -> QuerySet[Fact]:
        return Fact.objects.canon(gm_viewpoint(self.campaign))

    def named(self, name: str) -> list[Known]:
        return self.directory.named(name) or self._by_key.get(loose_key(name), [])

    def end(self, name: str, kind: str = "other", entity_id: int | None = None) -> End:
        known = self.directory.get(entity_id) or next(iter(self.named(name)), None)
        if known:
            return End(known.name, known.kind, known)
        # Accepting a fact about a newcomer creates them as their own card describes them.
        return End(
            name, self._newcomers.get(loose_key(name), {}).get(SuggestionStatus.PENDING, kind)
        )

    def subject(self, suggestion: Suggestion) -> End:
        return self.end(suggestion.name, suggestion.entity_kind, suggestion.entity_id)

    def target(self, suggestion: Suggestion) -> End | None:
        if not suggestion.target_name:
            return None
        return self.end(suggestion.target_name, suggestion.target_kind, suggestion.target_id)

    def others(self, suggestion: Suggestion) -> list[End]:
        """Who else a log entry concerns, without those that the GM has deleted or dismissed."""
        found = {}
        for name, kind, pk in suggestion.others:
            end = self.end(name, kind, pk)
            statuses = self._newcomers.get(end.key, {})
            is_unwanted = pk or SuggestionStatus.DISMISSED in statuses
            if end.known or end.is_party or SuggestionStatus.PENDING in statuses or not is_unwanted:
                found[end.key] = end
        found.pop(self.subject(suggestion).key, None)
        return list(found.values())

    def about(self, suggestion: Suggestion) -> End:
        """Under whom it is gathered."""
        subject, target = self.subject(suggestion), self.target(suggestion)
        if suggestion.kind == SuggestionKind.RELATIONSHIP:
            tie = self.tie(suggestion)
            return tie.target if tie.source.is_party else tie.source
        return target if target and suggestion.kind == SuggestionKind.ENTITY else subject

    def has_ends_of(self, suggestion: Suggestion) -> bool:
        """False while an entity that it is about is out of canon, as one just imported is."""
        ids = (suggestion.entity_id, suggestion.target_id)
        return all(self.directory.get(pk) for pk in ids if pk)

    def tie(self, suggestion: Suggestion) -> Tie:
        target = self.target(suggestion)
        assert target is not None
        subject = self.subject(suggestion)
        return self.tie_between(subject, suggestion.type_name, target, suggestion.label)

    def tie_offered(self, suggestion: Suggestion) -> Tie:
        """A phrase for which no type is proposed is a label on the general type."""
        tie = self.tie(suggestion)
        return tie if tie.type or tie.name in self._proposed_types else self.as_label(tie)

    def as_label(self, tie: Tie) -> Tie:
        general, words = self.book.general, tie.own_words or tie.name.replace("_", " ")
        return replace(tie, name=general.name, type=general, own_words=words)

    def tie_between(self, source: End, wording: str, target: End, own_words: str = "") -> Tie:
        if type_key(wording) == GENERAL:
            return Tie(source, self.book.general.name, target, self.book.general, own_words)
        type_, turned = self.book.resolve(wording) or (None, False)
        if type_ and turned and not type_.symmetric:
            source, target = target, source
        if type_ and type_.name == GENERAL:
            return self.as_label(Tie(source, wording, target, None, own_words))
        return Tie(source, type_.name if type_ else wording, target, type_, own_words)

    def tie_of(self, fact: Fact) -> Tie:
        assert fact.type is not None
        source, target = (self.end("", "", end) for end in (fact.entity_id, fact.target_id))
        return Tie(source, fact.type.name, target, fact.type, fact.label)

    def corrected(self, suggestion: Suggestion) -> Fact | None:
        """The fact that a waiting suggestion offers to correct, while that is canon."""
        return self._corrected.get(suggestion.corrects_id) if suggestion.corrects_id else None

    @cached_property
    def ties_in_canon(self) -> set[Identity]:
        types = {type_.pk: type_ for type_ in self.book.types}
        related = self.facts.filter(kind=FactKind.RELATIONSHIP, ended=False)
        found = set()
        for *ends, pk, words in related.values_list("entity", "target", "type", "label"):
            one, other = (self.end("", "", end) for end in ends)
            found.add(Tie(one, types[pk].name, other, types[pk], words).identity)
        return found

    def description(self, end: End, *, secret: bool = False) -> str:
        kind = FactKind.SECRET if secret else FactKind.DESCRIPTION
        return self._descriptions.get((end.known.id, kind), "") if end.known else ""

    def cast_members(self, *, secret_newcomers: bool = True) -> list[Named]:
        """The entities, and the new ones that wait in triage."""
        members = [
            Named(it.name, it.kind, it.aliases, self.description(End("", "", it)), it.id)
            for it in self.directory
        ]
        waiting = pending_suggestions(self.campaign).filter(
            kind=SuggestionKind.ENTITY, target_name=""
        )
        return members + [
            Named(it.name, it.entity_kind, tuple(it.aliases), "" if it.secret else it.text)
            for it in waiting
            if not self.named(it.name) and (secret_newcomers or not it.secret)
        ]

    @cached_property
    def _proposed_types(self) -> set[str]:
        types = pending_suggestions(self.campaign).filter(kind=SuggestionKind.RELATIONSHIP_TYPE)
        return set(types.values_list("type_name", flat=True))

    @cached_property
    def _newcomers(self) -> dict[str, dict[str, str]]:
        """For each name, the statuses in which it has been suggested, and as what kind."""
        named = suggestions_of(self.campaign).filter(kind=SuggestionKind.ENTITY, target_name="")
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for name, status, kind in named.values_list("name", "status", "entity_kind"):
            found[loose_key(name)][status] = kind
        return found

    @cached_property
    def _corrected(self) -> dict[int, Fact]:
        facts = Fact.objects.canon(gm_viewpoint(self.campaign), history=True)
        wanted = pending_suggestions(self.campaign).values("corrects")
        return facts.filter(pk__in=wanted).select_related("shard", "type").in_bulk()

    @cached_property
    def _descriptions(self) -> dict[tuple[int, str], str]:
        described = self.facts.filter(kind__in=[FactKind.DESCRIPTION, FactKind.SECRET])
        rows = described.order_by("pk").values_list("entity", "kind", "value")
        return {(entity, kind): value for entity, kind, value in rows}

    @cached_property
    def _by_key(self) -> dict[str, list[Known]]:
        found = defaultdict(list)
        for known in self.directory:
            for key in {loose_key(name) for name in known.names}:
                found[key].append(known)
        return found
