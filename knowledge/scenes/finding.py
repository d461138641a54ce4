"""The GM's working copies of scenes. Everyone else reads `story`."""

from django.db.models import QuerySet

from campaigns.errors import NotFound
from campaigns.limits import parse_id
from campaigns.models import Campaign, Job
from knowledge.models import Scene


def scenes_of(campaign: Campaign) -> QuerySet[Scene]:
    scenes = Scene.objects.of(campaign).select_related("campaign", "source__session")
    return scenes.defer("source__text")


def open_scenes(campaign: Campaign) -> QuerySet[Scene]:
    return scenes_of(campaign).filter(status=Scene.Status.OPEN)


def last_committed(campaign: Campaign) -> Scene | None:
    return scenes_of(campaign).filter(status=Scene.Status.COMMITTED).last()


def access_scene(campaign: Campaign, scene_id: object) -> Scene:
    scene = scenes_of(campaign).filter(pk=parse_id(scene_id)).first()
    if scene is None:
        raise NotFound("There is no such scene in this campaign.")
    return scene


def writing_jobs(scene: Scene) -> QuerySet[Job]:
    return Job.objects.filter(campaign=scene.campaign_id, key=scene.job_key).order_by("id")


def is_being_written(scene: Scene) -> bool:
    return writing_jobs(scene).filter(status__in=Job.ACTIVE).exists()
