import uuid

from django.http import HttpRequest
from ninja import Query
from pydantic import StrictInt

from campaigns.api.base import Id, Number, Paging, Schema, Success, gm_access, new_router
from campaigns.api.jobs import JobOut, job_out
from campaigns.errors import BadInput, NotFound
from enrichment.budgets import budgets_of, change_budgets
from enrichment.likeness import types_like
from enrichment.models import SuggestionKind
from enrichment.proposing import propose
from enrichment.roster import Roster
from enrichment.runs import enrich_now
from enrichment.status import source_status
from enrichment.triage import decisions
from enrichment.triage.cards import Card, Triage, card_of
from enrichment.triage.editing import Edits
from enrichment.unread import SourceText, access_enrichable

router = new_router("Enrichment")
Kind = SuggestionKind


class Settings(Schema):
    enabled: bool
    budgets: dict[str, int | None]


class SettingsChanges(Schema):
    enabled: bool | None = None
    budgets: dict[str, StrictInt | None] | None = None


class Scope(Schema):
    chapter: str | None = None


class EstimateOut(Schema):
    calls: int
    tokens: int


class StatusOut(Schema):
    count: int
    budget: int | None
    changes_waiting: bool
    estimate: EstimateOut
    chapters: list[str]


class SuggestionOut(Schema):
    id: Id
    kind: str
    status: str
    proposer: str
    text: str
    quote: str
    folded: bool
    sure: bool
    secret: bool
    session: int | None
    name: str | None = None
    entity_kind: str | None = None
    aliases: list[str] | None = None
    alias_of: str | None = None
    entity: str | None = None
    replaces: str | None = None
    source: str | None = None
    type: str | None = None
    target: str | None = None
    uses: int | None = None
    similar_types: list[str] | None = None


class GroupOut(Schema):
    kind: str
    locked: bool
    total: int
    suggestions: list[SuggestionOut]


class TriageOut(Schema):
    groups: list[GroupOut]


class Proposal(Schema):
    kind: str
    name: str = ""
    entity_kind: str = "other"
    entity: Id = ""
    source: Id = ""
    type: str = ""
    target: Id = ""
    text: str = ""
    session: Number | None = None
    secret: bool = False


class EditsIn(Schema):
    name: str | None = None
    entity_kind: str | None = None
    aliases: list[str] | None = None
    alias_of: Id | None = None
    entity: Id | None = None
    source: Id | None = None
    type: str | None = None
    target: Id | None = None
    text: str | None = None
    inverse_name: str | None = None
    label: str | None = None
    inverse_label: str | None = None
    symmetric: bool | None = None


class Mapping(Schema):
    type: Id
    reversed: bool = False


class Selection(Schema):
    ids: list[Id]


class DecidedOut(Success):
    count: int
    batch: uuid.UUID


class Undo(Schema):
    batch: uuid.UUID


def suggestion_out(card: Card, roster: Roster) -> SuggestionOut:
    it = card.suggestion
    common = {name: getattr(it, name) for name in SuggestionOut.model_fields if _is_common(name)}
    out = SuggestionOut(**common)
    if card.kind == Kind.RELATIONSHIP_TYPE:
        out.name, out.type, out.uses = it.type_name, it.type_name, len(card.dependents)
        out.similar_types = [like.name for like in types_like(it.type_name, roster.book.types)[:3]]
        out.quote = next((use.suggestion.quote for use in card.dependents), "")
    elif card.tie:
        out.source, out.type, out.target = card.tie.source.name, card.tie.name, card.tie.target.name
        out.text = f"{out.source} {card.tie.label} {out.target}."
    elif card.kind == Kind.ENTITY:
        out.name, out.entity_kind, out.aliases = it.name, it.entity_kind, it.aliases
        out.entity = out.alias_of = card.target.name if card.target else None
    else:
        out.entity, out.replaces = card.subject.name, it.replaces or None
    return out


def _is_common(field: str) -> bool:
    return SuggestionOut.model_fields[field].is_required()


def _done(decided: decisions.Decided) -> DecidedOut:
    return DecidedOut.model_validate(decided)


@router.get("/{campaign_id}/enrichment/settings")
def get_settings(request: HttpRequest, campaign_id: str) -> Settings:
    return Settings.model_validate(budgets_of(gm_access(request, campaign_id).campaign))


@router.patch("/{campaign_id}/enrichment/settings")
def update_settings(request: HttpRequest, campaign_id: str, body: SettingsChanges) -> Settings:
    campaign = gm_access(request, campaign_id).campaign
    return Settings.model_validate(change_budgets(campaign, **body.model_dump()))


@router.get("/{campaign_id}/sources/{source_id}/enrichment")
def get_enrichment(request: HttpRequest, campaign_id: str, source_id: str) -> StatusOut:
    """What a source or a resource has used, and what enriching it now would send."""
    status = source_status(access_enrichable(gm_access(request, campaign_id).campaign, source_id))
    return StatusOut.model_validate(status)


@router.post("/{campaign_id}/sources/{source_id}/enrich")
def enrich(
    request: HttpRequest,
    campaign_id: str,
    source_id: str,
    body: Scope = Scope(),  # noqa: B008
) -> JobOut:
    source = access_enrichable(gm_access(request, campaign_id).campaign, source_id)
    if body.chapter is not None and body.chapter not in SourceText(source).chapters:
        raise NotFound("This source has no such chapter.")
    return job_out(enrich_now(source, chapter=body.chapter))


@router.get("/{campaign_id}/triage")
def get_triage(request: HttpRequest, campaign_id: str, paging: Query[Paging]) -> TriageOut:
    """Best first. `limit` and `offset` apply to each group."""
    triage = Triage(gm_access(request, campaign_id).campaign)
    return TriageOut(
        groups=[
            GroupOut(
                kind=group.kind,
                locked=group.locked,
                total=len(group.cards),
                suggestions=[suggestion_out(c, triage.roster) for c in paging.of(group.cards)],
            )
            for group in triage.groups
        ]
    )


@router.post("/{campaign_id}/suggestions")
def create_suggestion(request: HttpRequest, campaign_id: str, body: Proposal) -> SuggestionOut:
    """A repeat answers with the earlier suggestion: see its `status`."""
    campaign = gm_access(request, campaign_id).campaign
    suggestion, roster = propose(campaign, **body.model_dump()), Roster(campaign)
    return suggestion_out(card_of(suggestion, roster), roster)


@router.post("/{campaign_id}/suggestions/{suggestion_id}/accept")
def accept(
    request: HttpRequest,
    campaign_id: str,
    suggestion_id: str,
    body: EditsIn = EditsIn(),  # noqa: B008
) -> DecidedOut:
    access, edits = gm_access(request, campaign_id), Edits(**body.model_dump())
    campaign, gm = access.campaign, access.user
    return _done(decisions.accept_suggestions(campaign, [suggestion_id], gm=gm, edits=edits))


@router.post("/{campaign_id}/suggestions/{suggestion_id}/dismiss")
def dismiss(request: HttpRequest, campaign_id: str, suggestion_id: str) -> DecidedOut:
    campaign = gm_access(request, campaign_id).campaign
    return _done(decisions.dismiss_suggestions(campaign, [suggestion_id]))


@router.post("/{campaign_id}/suggestions/{suggestion_id}/map")
def map_to_type(
    request: HttpRequest, campaign_id: str, suggestion_id: str, body: Mapping
) -> DecidedOut:
    campaign = gm_access(request, campaign_id).campaign
    return _done(decisions.map_type(campaign, suggestion_id, body.type, reverse=body.reversed))


@router.post("/{campaign_id}/triage/accept")
def accept_many(request: HttpRequest, campaign_id: str, body: Selection) -> DecidedOut:
    access = gm_access(request, campaign_id)
    return _done(decisions.accept_suggestions(access.campaign, _given(body), gm=access.user))


@router.post("/{campaign_id}/triage/dismiss")
def dismiss_many(request: HttpRequest, campaign_id: str, body: Selection) -> DecidedOut:
    campaign = gm_access(request, campaign_id).campaign
    return _done(decisions.dismiss_suggestions(campaign, _given(body)))


@router.post("/{campaign_id}/triage/undo")
def undo(request: HttpRequest, campaign_id: str, body: Undo) -> Success:
    access = gm_access(request, campaign_id)
    decisions.undo_decision(access.campaign, body.batch, gm=access.user)
    return Success()


def _given(selection: Selection) -> list[str]:
    if not selection.ids:
        raise BadInput("Give the ids of one or more suggestions.")
    return selection.ids
