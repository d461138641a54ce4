from typing import Literal

from django.http import HttpRequest
from ninja import Query

from campaigns.api.base import Id, Number, Paging, Schema, Success, gm_access, new_router
from campaigns.models import Campaign
from enrichment.conflicts import finding, jobs
from enrichment.conflicts.statements import Contradiction, Side
from enrichment.continuity import settling
from enrichment.triage.cards import Triage
from enrichment.triage.conflicts import conflicts_of_cards
from knowledge.models import Scene
from knowledge.scenes.finding import scenes_of

router = new_router("Conflicts")


class ConflictQuery(Paging):
    scope: Literal["canon", "kept", "review", "triage", "scenes"] = "canon"


class SideOut(Schema):
    type: str
    id: Id
    title: str
    sentence: str
    session: int | None


class ConflictOut(Schema):
    id: str
    kind: str
    new: SideOut
    old: SideOut


class ConflictList(Schema):
    conflicts: list[ConflictOut]
    total: int


class Choice(Schema):
    choice: str
    session: Number | None = None


class Settled(Success):
    change_id: Id | None


class Judging(Schema):
    source_id: Id


class JudgingStarted(Success):
    job_id: Id


@router.get("/{campaign_id}/conflicts")
def list_conflicts(
    request: HttpRequest, campaign_id: str, query: Query[ConflictQuery]
) -> ConflictList:
    found = _within(gm_access(request, campaign_id).campaign, query.scope)
    page = [
        ConflictOut(id=each.id, kind=each.kind, new=_side(each.new), old=_side(each.old))
        for each in query.of(found)
    ]
    return ConflictList(conflicts=page, total=len(found))


@router.post("/{campaign_id}/conflicts/judge")
def judge_with_model(request: HttpRequest, campaign_id: str, body: Judging) -> JudgingStarted:
    source = finding.access_any_source(gm_access(request, campaign_id).campaign, body.source_id)
    return JudgingStarted(job_id=str(jobs.judge_source(source).pk))


@router.post("/{campaign_id}/conflicts/{conflict_id}/settle")
def settle_conflict(
    request: HttpRequest, campaign_id: str, conflict_id: str, body: Choice
) -> Settled:
    """`choice` is `replace`, `keep` or `reject`."""
    access = gm_access(request, campaign_id)
    change = settling.settle_conflict(
        access.campaign, conflict_id, body.choice, gm=access.user, session=body.session
    )
    return Settled(change_id=str(change.pk) if change else None)


@router.post("/{campaign_id}/conflicts/{conflict_id}/reopen")
def reopen_conflict(request: HttpRequest, campaign_id: str, conflict_id: str) -> Success:
    settling.reopen_conflict(gm_access(request, campaign_id).campaign, conflict_id)
    return Success()


def _within(campaign: Campaign, scope: str) -> list[Contradiction]:
    if scope == "review":
        return finding.conflicts_in_review(campaign)
    if scope == "triage":
        return conflicts_of_cards(campaign, Triage(campaign).cards.values())
    if scope == "scenes":
        scenes = scenes_of(campaign).filter(status=Scene.Status.OPEN)
        return [each for scene in scenes for each in finding.conflicts_of_scene(scene)]
    return finding.conflicts_in_canon(campaign, kept=scope == "kept")


def _side(side: Side) -> SideOut:
    it = side.statement
    return SideOut(
        type=it.owner, id=str(it.id), title=it.origin, sentence=side.text, session=it.session
    )
