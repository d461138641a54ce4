"""Committed scenes as one viewpoint may read them."""

from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.moments import scene_of, session_of
from campaigns.viewpoints import Viewpoint
from knowledge.models import SceneShard
from shards.models import Shard

Part = SceneShard.Part


@dataclass
class ToldScene:
    number: int | None
    session: int | None
    title: str
    narrative: list[Shard] = field(default_factory=list)
    views: list[Shard] = field(default_factory=list)


def shards_of_parts(viewpoint: Viewpoint, *parts: str) -> QuerySet[SceneShard, int]:
    rows = SceneShard.objects.canon(viewpoint, history=True).filter(part__in=parts)
    return rows.values_list("shard", flat=True)


def main_character_shards(viewpoint: Viewpoint, *, history: bool = False) -> QuerySet[Shard]:
    """The main character's description, also where the GM has replaced it since."""
    ids = list(shards_of_parts(viewpoint, Part.MAIN_CHARACTER))
    shards = Shard.objects.canon(viewpoint, history=history)
    return shards.filter(Q(id__any=ids) | Q(lineage__any=ids))


def story_moments(viewpoint: Viewpoint) -> list[int]:
    """The moment of each scene that the viewpoint has something of, in order."""
    moments = _told(viewpoint).order_by("moment").values_list("moment", flat=True).distinct()
    return [moment for moment in moments if moment is not None]


def story_of(viewpoint: Viewpoint, moments: list[int]) -> list[ToldScene]:
    told = list(_told(viewpoint).filter(moment__any=moments).order_by("moment", "position", "id"))
    views, retold = set(shards_of_parts(viewpoint, Part.VIEW)), _retold(viewpoint, told)
    scenes: dict[int | None, ToldScene] = {}
    for shard in told:
        new = ToldScene(scene_of(shard.moment), session_of(shard.moment), shard.title)
        scene = scenes.setdefault(shard.moment, new)
        if shard.pk not in views and not scene.narrative:
            scene.title = shard.title
        shown = retold.get((shard.lineage, shard.session), shard)
        (scene.views if shard.pk in views else scene.narrative).append(shown)
    return list(scenes.values())


def _retold(viewpoint: Viewpoint, told: list[Shard]) -> dict[tuple[int | None, int | None], Shard]:
    """The last version of each session. One from a later session does not rewrite the scene."""
    lineages = [shard.lineage for shard in told if shard.lineage]
    versions = Shard.objects.canon(viewpoint, history=True).filter(lineage__any=lineages)
    return {(it.lineage, it.session): it for it in versions.order_by("moment", "id")}


def _told(viewpoint: Viewpoint) -> QuerySet[Shard]:
    ids = list(shards_of_parts(viewpoint, Part.NARRATIVE, Part.VIEW))
    return Shard.objects.canon(viewpoint, history=True, among=ids)
