from django.http import HttpRequest

from campaigns.api.base import Schema, gm_access, new_router
from knowledge.state.assessment import assess

router = new_router("Campaign state")


class LinkOut(Schema):
    text: str
    url: str


class Milestone(Schema):
    threshold: int
    state: str
    description: str
    actionable_steps: list[str]
    links: list[LinkOut]


class StateOut(Schema):
    state: str
    score: int
    description: str
    reassurance: str | None
    next_milestone: Milestone


@router.get("/{campaign_id}/state")
def get_state(request: HttpRequest, campaign_id: str) -> StateOut:
    found = assess(gm_access(request, campaign_id).campaign)
    milestone = Milestone(
        threshold=found.milestone.threshold,
        state=found.milestone.name,
        description=found.milestone.aim,
        actionable_steps=[step.text for step in found.steps],
        links=[LinkOut.model_validate(step) for step in found.steps],
    )
    return StateOut(
        state=found.state.name,
        score=found.score,
        description=found.state.description,
        reassurance=found.reassurance or None,
        next_milestone=milestone,
    )
