from django.http import HttpRequest

from assistant.narrator.narrating import narrate_again, narrate_next_scene
from campaigns.api.base import Id, Schema, gm_access, new_router
from campaigns.api.jobs import JobOut, job_out
from knowledge.scenes.finding import access_scene
from knowledge.scenes.parts import SceneParts

router = new_router("Scenes")


class PromptIn(Schema):
    prompt: str = ""


class NextSceneIn(PromptIn):
    audience: str | None = None
    present: list[Id] | None = None


@router.post("/{campaign_id}/scenes/generate")
def generate_scene(request: HttpRequest, campaign_id: str, body: NextSceneIn) -> JobOut:
    access = gm_access(request, campaign_id)
    parts = SceneParts(audience=body.audience, present=body.present)
    return job_out(narrate_next_scene(access.campaign, body.prompt, parts, user=access.user))


@router.post("/{campaign_id}/scenes/{scene_id}/regenerate")
def regenerate_scene(
    request: HttpRequest, campaign_id: str, scene_id: str, body: PromptIn
) -> JobOut:
    scene = access_scene(gm_access(request, campaign_id).campaign, scene_id)
    return job_out(narrate_again(scene, body.prompt))
