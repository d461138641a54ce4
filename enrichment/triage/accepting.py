"""Turning an accepted suggestion into canon. Each fact starts as the GM's secret."""

import uuid
from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from campaigns.models import Session, Standing
from campaigns.moments import end_of
from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.roster import End, Roster
from enrichment.rules.wordings import MUTUAL
from enrichment.triage.cards import Card, Triage, card_of
from enrichment.triage.patches import patched
from knowledge.entities import NewEntity, create_entity, current_fact
from knowledge.facts import NewFact, add_fact, add_version
from knowledge.models import Fact, FactKind
from knowledge.relationship_types import create_type, remember_mapping
from knowledge.relationships import relate
from shards.evidence import add_evidence
from shards.store import update_shards

Kind = SuggestionKind


def mark_decided(suggestion: Suggestion, status: str, batch: uuid.UUID) -> None:
    suggestion.status, suggestion.batch, suggestion.decided_at = status, batch, timezone.now()
    suggestion.save()


def looks_symmetric(type_name: str) -> bool:
    return type_name.endswith("_with") or any(it.type == type_name for it in MUTUAL.values())


class Acceptance:
    """Accepts one suggestion, noting in its `made` what undo must take back."""

    def __init__(
        self, suggestion: Suggestion, triage: Triage, gm: User | None, batch: uuid.UUID
    ) -> None:
        self.suggestion, self.triage, self.gm, self.batch = suggestion, triage, gm, batch
        self.campaign = triage.roster.campaign
        self.made: dict[str, list[Any]] = defaultdict(list)

    def carry_out(self, type_details: dict[str, Any] | None = None) -> None:
        # Looked up afresh: an earlier suggestion of this batch may have created its entities.
        card = card_of(self.suggestion, Roster(self.campaign))
        match card.kind:
            case Kind.RELATIONSHIP_TYPE:
                self._add_type(type_details or {})
            case Kind.RELATIONSHIP:
                self._relate(card)
            case Kind.DESCRIPTION:
                self._describe(self._entity_id(card.subject))
            case Kind.LOG_ENTRY:
                self._log(self._entity_id(card.subject))
            case Kind.ENTITY if card.subject.known is None:
                self._add_entity_or_alias(card)
        self.suggestion.made = dict(self.made)
        mark_decided(self.suggestion, SuggestionStatus.ACCEPTED, self.batch)

    @property
    def _details(self) -> dict[str, Any]:
        suggestion, source = self.suggestion, self.suggestion.source
        unsourced = Standing.HAPPENED if suggestion.kind == Kind.LOG_ENTRY else Standing.LORE
        return {
            "secret": suggestion.secret,
            "standing": source.standing if source else unsourced,
            "moment": source.moment if source else end_of(suggestion.session),
        }

    def _rest_on_passage(self, fact_id: int) -> None:
        if self.suggestion.passage_id:
            add_evidence(self.campaign, fact_id, self.suggestion.passage_id, self.suggestion.quote)

    def _added(self, fact: Fact) -> None:
        self.made["facts"].append([fact.pk, fact.value])
        self._rest_on_passage(fact.pk)

    def _entity_id(self, end: End) -> int:
        if end.known:
            return end.known.id
        newcomer = self.triage.newcomers.get(end.key)
        if newcomer and newcomer.suggestion.status == SuggestionStatus.PENDING:
            Acceptance(newcomer.suggestion, self.triage, self.gm, self.batch).carry_out()
        known = Roster(self.campaign).end(end.name).known
        return known.id if known else self._create(end.name, end.kind, [])

    def _create(self, name: str, kind: str, aliases: list[str]) -> int:
        draft = NewEntity(name=name, kind=kind, aliases=aliases)
        entity_id = create_entity(self.campaign, draft, user=self.gm).pk
        self.made["entities"].append(entity_id)
        names = list(Roster(self.campaign).facts.filter(entity=entity_id))
        for fact in names:
            self._added(fact)
        if self.suggestion.secret:
            update_shards(self.campaign, [fact.pk for fact in names], secret=True)
        return entity_id

    def _add_entity_or_alias(self, card: Card) -> None:
        suggestion, roster = self.suggestion, Roster(self.campaign)
        if card.target:
            entity_id = self._entity_id(card.target)
            alias = NewFact(
                entity_id=entity_id,
                kind=FactKind.ALIAS,
                value=suggestion.name,
                secret=suggestion.secret,
            )
            self._added(add_fact(self.campaign, alias, user=self.gm))
        else:
            aliases = [alias for alias in suggestion.aliases if not roster.named(alias)]
            entity_id = self._create(suggestion.name, suggestion.entity_kind, aliases)
        if suggestion.text:
            self._describe(entity_id)

    def _describe(self, entity_id: int) -> None:
        # News from a secret passage goes to the secret part, and never into the open text.
        kind = FactKind.SECRET if self.suggestion.secret else FactKind.DESCRIPTION
        old, details = current_fact(self.campaign, entity_id, kind), self._details
        value = patched(old.value if old else "", self.suggestion.text, self.suggestion.replaces)
        if old is None:
            draft = NewFact(entity_id=entity_id, kind=kind, value=value, **details)
            self._added(add_fact(self.campaign, draft, user=self.gm))
            return
        # It includes the latest version, so it cannot date from before that.
        moments = [moment for moment in (details["moment"], old.shard.moment) if moment is not None]
        details["moment"] = max(moments, default=None)
        self._added(add_version(old, user=self.gm, value=value, **details))

    def _log(self, entity_id: int) -> None:
        draft = NewFact(
            entity_id=entity_id,
            kind=FactKind.LOG_ENTRY,
            value=self.suggestion.text,
            **self._details,
        )
        source, number = self.suggestion.source, self.suggestion.session
        sessions = Session.objects.of(self.campaign)
        if session := source.session if source else sessions.filter(number__in=[number]).first():
            draft.date, draft.world_date = session.date, session.world_date
        self._added(add_fact(self.campaign, draft, user=self.gm))

    def _relate(self, card: Card) -> None:
        assert card.tie is not None
        source, target = self._entity_id(card.tie.source), self._entity_id(card.tie.target)
        fact, is_new = relate(
            self.campaign, source, card.tie.name, target, user=self.gm, **self._details
        )
        if is_new:
            self._added(fact)

    def _add_type(self, details: dict[str, Any]) -> None:
        wording = self.suggestion.type_name
        defaults: dict[str, Any] = {"name": wording, "description": self.suggestion.text}
        symmetric = looks_symmetric(wording) and not details.get("inverse_name")
        defaults["symmetric"] = symmetric
        type_ = create_type(self.campaign, **defaults | details)
        self.made["types"].append(type_.pk)
        if wording not in (type_.name, type_.inverse_name):
            remember_mapping(self.campaign, wording, type_)
