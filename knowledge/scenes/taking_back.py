"""Undoing a commit: its shards go, its names are concealed, and the scene is open again."""

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict
from campaigns.models import Campaign, Member
from campaigns.scene_sources import new_source
from campaigns.sources import session_numbered
from campaigns.viewpoints import gm_viewpoint
from knowledge.facts import facts_for_review, facts_touching
from knowledge.merging import undo_merge
from knowledge.models import FactKind, LearntName, Scene, SceneCharacter, SceneShard
from knowledge.scenes.finding import last_committed, open_scenes
from shards.evidence import users_of_names
from shards.models import Placement
from shards.placements import conceal_shards, reveal_shards
from shards.sources import delete_source
from shards.store import update_shards


def take_back_scene(scene: Scene, *, user: User | None = None) -> Scene:
    """Only the last committed scene, as later ones are written on top of it."""
    campaign = scene.campaign
    with changing_canon(campaign):
        last = last_committed(campaign)
        if last is None or last.pk != scene.pk:
            raise Conflict("Only the last committed scene can be taken back.")
        old_source = last.source
        _release_entities(last, user)
        last.source = new_source(session_numbered(campaign, last.session), last.number)
        last.status = Scene.Status.OPEN
        last.save()
        # With the source go its shards, the entities that only it named, and its suggestions.
        delete_source(old_source, user=user)
        SceneShard.unfiltered.filter(scene=last).delete()
        _forget_names(last)
        open_scenes(campaign).update(due=False)
        return last


def _release_entities(scene: Scene, user: User | None) -> None:
    """An entity that the scene created outlives it if something else has come to use it."""
    campaign = scene.campaign
    written = facts_for_review(campaign).filter(
        pk__in=SceneShard.unfiltered.filter(scene=scene).values("shard")
    )
    for merge in written.filter(kind=FactKind.IDENTITY):
        undo_merge(campaign, merge.entity_id, user=user)
    names = written.filter(kind=FactKind.NAME)
    kept = [name.pk for name in names if _is_used(campaign, name.entity_id, scene)]
    update_shards(campaign, kept, source=None, moment=None)


def _is_used(campaign: Campaign, entity_id: int, scene: Scene) -> bool:
    known = Placement.unfiltered.filter(dataset=entity_id, innate=False)
    return (
        facts_touching(campaign, [entity_id]).exclude(shard__source=scene.source).exists()
        or known.exclude(shard__source=scene.source).exists()
        or SceneCharacter.objects.of(campaign).filter(entity=entity_id).exists()
        or Member.objects.filter(dataset=entity_id).exists()
    )


def _forget_names(scene: Scene) -> None:
    """A name stays known where the GM has since revealed it anew, or a fact that says it."""
    campaign = scene.campaign
    learnt = LearntName.objects.of(campaign).filter(scene=scene)
    for row in learnt:
        placed = Placement.objects.canon(gm_viewpoint(campaign), history=True).filter(
            dataset=row.dataset_id, innate=False
        )
        if not placed.filter(shard=row.name_id, moment=scene.source.moment).exists():
            continue
        users = placed.filter(shard__any=users_of_names([row.name_id]))
        needed = [moment or 0 for moment in users.values_list("moment", flat=True)]
        needed += [row.later_moment] if row.later_moment else []
        if needed:
            reveal_shards(campaign, [row.name_id], [row.dataset_id], moment=min(needed) or None)
        else:
            conceal_shards(campaign, [row.name_id], [row.dataset_id])
    learnt.delete()
