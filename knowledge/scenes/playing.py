"""Starting, editing and deleting scenes, and ending a session."""

from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, Q
from django.utils import timezone

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict, NotFound
from campaigns.models import Campaign, Job, Session
from campaigns.models.sources import EndingStep
from campaigns.scene_sources import move_to_session, new_source
from campaigns.sessions import next_session_number
from campaigns.sources import session_numbered
from campaigns.viewpoints import party_of
from knowledge.models import Scene
from knowledge.scenes.cast import names_of
from knowledge.scenes.commit import is_committing, request_commit
from knowledge.scenes.finding import access_scene, is_being_written, scenes_of, writing_jobs
from knowledge.scenes.parts import SETTING, SceneParts, save_parts
from shards.sources import delete_source


def carried_over(campaign: Campaign) -> SceneParts:
    """What a new scene starts with: the party, and the setting of the last scene that it read."""
    last = scenes_of(campaign).filter(audience=Scene.Audience.PARTY).last()
    names = names_of(campaign)
    setting: dict[str, Any] = {field: getattr(last, field, "") for field in SETTING}
    return SceneParts(
        session=next_session_number(campaign),
        present=[entity_id for entity_id in party_of(campaign) if entity_id in names],
        **setting,
    )


def start_scene(campaign: Campaign, parts: SceneParts, *, user: User | None = None) -> Scene:
    """Open the next scene, which has all earlier ones committed."""
    with changing_canon(campaign):
        _drop_failed_narration(campaign, user)
        given = {field: value for field, value in vars(parts).items() if value is not None}
        parts = replace(carried_over(campaign), **given)
        number = (scenes_of(campaign).aggregate(last=Max("number"))["last"] or 0) + 1
        session = _session_for(campaign, number, parts.session or 0)
        Session.objects.of(campaign).filter(pk=session.pk).update(ended_at=None)
        scene = Scene(campaign=campaign, number=number, source=new_source(session, number))
        save_parts(scene, parts)
        request_commit(campaign, Q(number__lt=number), user=user)
        return scene


def update_scene(scene: Scene, parts: SceneParts) -> Scene:
    with changing_canon(scene.campaign):
        scene = editable(scene)
        if parts.session is not None:
            move_to_session(scene.source, _session_for(scene.campaign, scene.number, parts.session))
        save_parts(scene, parts)
        # A retry of one of these would write over the edit.
        writing_jobs(scene).filter(status=Job.Status.FAILED).delete()
        return scene


@transaction.atomic
def delete_scene(scene: Scene, *, user: User | None = None) -> None:
    _delete_jobs(scene)
    with changing_canon(scene.campaign):
        delete_source(editable(scene).source, user=user)


@transaction.atomic
def stop_narrator(scene: Scene) -> None:
    """A scene with no narrative yet keeps what has been written so far."""
    _delete_jobs(scene)
    with changing_canon(scene.campaign):
        scene = access_scene(scene.campaign, scene.pk)
        scene.narrative, scene.draft = scene.narrative or scene.draft, ""
        scene.save(update_fields=["narrative", "draft"])
        request_commit(scene.campaign)


def end_session(campaign: Campaign, number: int, *, user: User | None = None) -> Session:
    """Mark a session as ended, and have its scenes committed, the latest too."""
    with changing_canon(campaign):
        session = Session.objects.of(campaign).filter(number=number).first()
        if session is None:
            raise NotFound(f"There is no session {number} in this campaign.")
        _drop_failed_narration(campaign, user)
        if session.ended_at is None:
            session.ended_at, session.ending_step = timezone.now(), EndingStep.WRAP_UP
        session.save(update_fields=["ended_at", "ending_step"])
        request_commit(campaign, Q(source__session__number__lte=number), user=user)
        return session


def commit_earlier_scenes(campaign: Campaign, *, user: User | None = None) -> Job | None:
    """Have every scene but the latest committed, and the latest if it is due."""
    with changing_canon(campaign):
        latest = scenes_of(campaign).last()
        return request_commit(campaign, Q(number__lt=latest.number if latest else 0), user=user)


def editable(scene: Scene) -> Scene:
    """The scene as it is now, or a refusal. Call it under the campaign's lock."""
    scene = access_scene(scene.campaign, scene.pk)
    if scene.is_committed:
        raise Conflict(f"{scene} is committed. Take it back to change it.")
    if scene.due and is_committing(scene.campaign):
        raise Conflict(f"{scene} is being committed. Take it back afterwards to change it.")
    if is_being_written(scene):
        raise Conflict(f"The narrator is still writing {str(scene).lower()}. Wait, or stop it.")
    return scene


def _drop_failed_narration(campaign: Campaign, user: User | None) -> None:
    """A scene that the narrator never got to write gives its number to the next."""
    latest = scenes_of(campaign).last()
    if latest and not (latest.narrative or latest.is_committed or is_being_written(latest)):
        has_parts = latest.characters.exclude(view="", visible_state="", private_state="").exists()
        if not (has_parts or latest.lorebook or latest.main_character_description):
            delete_source(latest.source, user=user)


def _delete_jobs(scene: Scene) -> None:
    """Before `changing_canon`, as a running job locks its own row before the campaign's."""
    writing_jobs(scene).delete()


def _session_for(campaign: Campaign, scene_number: int, number: int) -> Session:
    """Scenes follow each other in time, so their sessions cannot run backwards."""
    before = scenes_of(campaign).filter(number__lt=scene_number).last()
    after = scenes_of(campaign).filter(number__gt=scene_number).first()
    if before and number < before.session:
        raise BadInput(f"{before} is in session {before.session}, so this one cannot be earlier.")
    if after and number > after.session:
        raise BadInput(f"{after} is in session {after.session}, so this one cannot be later.")
    return session_numbered(campaign, number)
