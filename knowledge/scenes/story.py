"""Committed scenes as one viewpoint may read them."""

from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.moments import scene_of, session_of
from campaigns.viewpoints import Viewpoint
from knowledge.models import SceneShard
from shards.models import Shard, ShardRole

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
    scenes: dict[int | None, ToldScene] = {}
    for shard in _told(viewpoint).filter(moment__any=moments).order_by("moment", "id"):
        new = ToldScene(scene_of(shard.moment), session_of(shard.moment), shard.title)
        scene = scenes.setdefault(shard.moment, new)
        (scene.narrative if shard.role == ShardRole.PASSAGE else scene.views).append(shard)
    return list(scenes.values())


def _told(viewpoint: Viewpoint) -> QuerySet[Shard]:
    ids = list(shards_of_parts(viewpoint, Part.NARRATIVE, Part.VIEW))
    return Shard.objects.canon(viewpoint, history=True).filter(id__any=ids)
