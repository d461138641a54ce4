"""The three search tools. Each narrows what the asker may read, and none can widen it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.db.models import Q

from assistant.search.ranking import rank
from assistant.tools.graph import one_step_from
from campaigns.errors import BadInput
from campaigns.models import Dataset
from campaigns.viewpoints import Viewpoint, character_viewpoint, party_viewpoint
from knowledge.directory import access_entity
from knowledge.scenes.story import main_character_shards
from shards.models import Placement, Shard
from shards.models.gate import placements_read_by

ToolName = Literal["world", "main_character", "character"]
Detail = Literal["brief", "detailed", "comprehensive"]

MOST_QUERIES = 10
# For each query: how many shards are found, and how many relationships are followed from them.
BREADTH: dict[str, tuple[int, int]] = {
    "brief": (3, 2),
    "detailed": (8, 5),
    "comprehensive": (20, 12),
}


@dataclass(frozen=True)
class QueryResults:
    query: str
    shards: list[Shard]
    secret_ids: frozenset[int]  # of the shards that only the GM knows


def search_knowledge(
    viewpoint: Viewpoint,
    tool: ToolName,
    queries: Sequence[str],
    *,
    detail: Detail = "detailed",
    character_id: object = None,
) -> list[QueryResults]:
    if not 0 < len(queries) <= MOST_QUERIES:
        raise BadInput(f"A search takes from 1 to {MOST_QUERIES} queries.")
    reader, where = _scope(viewpoint, tool, character_id)
    where |= Q(id__any=list(main_character_shards(reader).values_list("id", flat=True)))
    return [recall(reader, query, detail=detail, where=where) for query in queries]


def recall(
    viewpoint: Viewpoint, query: str, *, detail: Detail = "detailed", where: Q | None = None
) -> QueryResults:
    """What the viewpoint knows of a query, and of whatever is one relationship away."""
    limit, steps = BREADTH[detail]
    found = [hit.shard for hit in rank(viewpoint, query, limit=limit, where=where).hits]
    near = one_step_from(viewpoint, query, found, most=steps, where=where or Q())
    shards = list(dict.fromkeys([*found, *near]))
    secret_ids: frozenset[int] = frozenset()
    if viewpoint.is_gm:
        ids = frozenset(shard.pk for shard in shards)
        placed = Placement.objects.canon(viewpoint).filter(_made_by(viewpoint), shard__any=ids)
        secret_ids = ids - set(placed.values_list("shard", flat=True))
    return QueryResults(query, shards, secret_ids)


def _scope(viewpoint: Viewpoint, tool: ToolName, character_id: object) -> tuple[Viewpoint, Q]:
    """A GM reads others' datasets through their eyes, to get the versions that they believe."""
    if tool == "world":
        return viewpoint, _world(viewpoint)
    if tool == "main_character":
        if viewpoint.is_gm:
            viewpoint = party_viewpoint(viewpoint.campaign).at(viewpoint.moment)
        return viewpoint, _placed(viewpoint, Q(dataset__kind=Dataset.Kind.MAIN))

    own = Q(dataset__kind=Dataset.Kind.ENTITY)
    if viewpoint.key.isdigit() and str(character_id or viewpoint.key) == viewpoint.key:
        return viewpoint, _placed(viewpoint, own)
    if not character_id:
        raise BadInput("The character tool needs a character. Give its id as characterId.")
    known = access_entity(viewpoint, character_id)
    if viewpoint.is_gm:
        viewpoint = character_viewpoint(viewpoint.campaign, known.id).at(viewpoint.moment)
        return viewpoint, _placed(viewpoint, own)
    return viewpoint, _placed(viewpoint, Q(dataset__in=known.member_ids))


def _world(viewpoint: Viewpoint) -> Q:
    world = Q(dataset__kind=Dataset.Kind.WORLD)
    if not viewpoint.is_gm:
        return _placed(viewpoint, world)
    placed = Placement.objects.canon(viewpoint).filter(_made_by(viewpoint))
    return Q(id__in=placed.filter(world).values("shard")) | ~Q(id__in=placed.values("shard"))


def _placed(viewpoint: Viewpoint, datasets: Q) -> Q:
    """By the viewpoint's own placements alone: who else knows a shard is not theirs to learn."""
    return Q(id__in=placements_read_by(viewpoint).filter(datasets).values("shard"))


def _made_by(viewpoint: Viewpoint) -> Q:
    """The reveals that have happened by the viewpoint's moment."""
    if viewpoint.moment is None:
        return Q(innate=False)
    return Q(innate=False) & (Q(moment=None) | Q(moment__lte=viewpoint.moment))
