"""What the narrator's two jobs both start from."""

from ai.chat import ChatModel
from campaigns.errors import Conflict
from campaigns.jobs.running import Run
from campaigns.models import Campaign
from campaigns.usage.chat import chat_model_for
from knowledge.models import Scene
from knowledge.scenes.finding import open_scenes

NO_MODEL = "Narration needs a chat model. Choose one in the model settings, or type the scene."


def model_for(campaign: Campaign) -> ChatModel:
    model = chat_model_for(campaign)
    if model is None:
        raise Conflict(NO_MODEL)
    return model


def scene_to_write(run: Run, scene_id: int) -> Scene:
    scene = open_scenes(run.campaign).filter(pk=scene_id).first()
    if scene is None:
        raise Conflict("The scene has been committed or deleted since.")
    return scene
