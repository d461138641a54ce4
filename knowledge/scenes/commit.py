"""The job that makes scenes canon.

It is one transaction under the campaign's row lock. So two at once write one copy, a killed one
writes nothing, and the lock ends with its connection.
"""

from django.contrib.auth.models import User
from django.db.models import Q

from campaigns.canon_lock import changing_canon
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import Postpone, enqueue, job
from campaigns.jobs.running import Run
from campaigns.models import Campaign, Job
from campaigns.scene_sources import record_narrative
from knowledge.models import Scene
from knowledge.scenes.finding import is_being_written, open_scenes
from knowledge.scenes.routing import route_scene

NARRATOR_POLL_SECONDS = 2


@job("Committing scenes", lane=Lane.QUICK)
def commit_scenes(run: Run, *, user_id: int | None = None) -> None:
    with run.writing():
        user = User.objects.filter(pk=user_id or 0).first()
        if not (unfinished := commit_due_scenes(run.campaign, user=user)):
            run.finish()
    if unfinished:
        raise Postpone(NARRATOR_POLL_SECONDS, f"{unfinished} is still being written.")


def commit_due_scenes(campaign: Campaign, *, user: User | None = None) -> Scene | None:
    """In order, up to the first that the narrator is still writing, which is returned."""
    with changing_canon(campaign):
        for scene in open_scenes(campaign).filter(due=True):
            if is_being_written(scene):
                return scene
            _commit(scene, user)
    return None


def request_commit(
    campaign: Campaign, which: Q | None = None, *, user: User | None = None
) -> Job | None:
    """Approve these scenes, and ask for the commit if any are due. Call it under the lock."""
    if which is not None:
        open_scenes(campaign).filter(which).update(due=True)
    if not open_scenes(campaign).filter(due=True).exists():
        return None
    return enqueue(commit_scenes, campaign, user_id=user and user.pk)


def is_committing(campaign: Campaign) -> bool:
    jobs = Job.objects.filter(campaign=campaign, kind=commit_scenes.kind)
    return jobs.filter(status__in=Job.ACTIVE).exists()


def _commit(scene: Scene, user: User | None) -> None:
    route_scene(scene, user)
    scene.status, scene.due, scene.draft = Scene.Status.COMMITTED, False, ""
    scene.save()
    record_narrative(scene.source, scene.narrative, user=user)
