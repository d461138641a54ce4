"""How ready a campaign is, and what would move it on."""

from dataclasses import dataclass

from django.utils.text import get_text_list

from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.state.scoring import State, milestone_after, score_of, state_at
from knowledge.state.steps import Step, steps_for
from knowledge.state.survey import Survey, survey_of

BARE = 0.15


@dataclass(frozen=True)
class Assessment:
    score: int
    state: State
    milestone: State
    steps: list[Step]
    # Why the state is lower than the rest of the campaign would make it, if it is.
    reassurance: str


def assess(campaign: Campaign) -> Assessment:
    survey = survey_of(gm_viewpoint(campaign))
    score = score_of(survey.pieces, survey.has_uploads)
    state = state_at(score)
    steps = steps_for(campaign, survey)
    return Assessment(score, state, milestone_after(state), steps, _reassurance(survey, state))


def _reassurance(survey: Survey, state: State) -> str:
    developed = [piece for piece in survey.pieces if not piece.is_entity or piece.depth >= BARE]
    without = state_at(score_of(developed, survey.has_uploads))
    if without.threshold <= state.threshold:
        return ""
    bare = [piece.name for piece in survey.pieces if piece.is_entity and piece.depth < BARE]
    names = [*bare[:3], f"{len(bare) - 3:,} others"] if len(bare) > 4 else bare
    are = "is little more than a name" if len(bare) == 1 else "are little more than names"
    return (
        f"Your world has grown, and that is a good thing. {get_text_list([*names], 'and')} {are}"
        f" so far, which is all that keeps it from {without.name}. A few lines will put that right."
    )
