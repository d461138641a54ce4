"""Relationships as a graph, one entity's neighbourhood at a time."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Directory, Known, directory_of
from knowledge.models import Fact, FactKind
from knowledge.models.types import tie_key

MOST_NODES = 60
# The neighbours' own neighbours are added only while the picture stays this small.
_ROOMY = 20


class Edge(NamedTuple):
    id: int
    source: Known
    type_id: int
    label: str
    target: Known
    symmetric: bool
    ended: bool
    own_words: str = ""


@dataclass(frozen=True)
class Neighbourhood:
    centre: Known
    nodes: list[Known]
    edges: list[Edge]
    left_out: int  # of the centre's own neighbours

    @property
    def kinds(self) -> list[str]:
        return sorted({known.kind for known in self.nodes})


class Graph:
    def __init__(self, edges: list[Edge]) -> None:
        self.edges = edges
        self._edges: dict[int, list[Edge]] = defaultdict(list)
        for edge in edges:
            self._edges[edge.source.id].append(edge)
            self._edges[edge.target.id].append(edge)

    def edges_of(self, known: Known) -> list[Edge]:
        return self._edges.get(known.id, [])

    def best_connected(self) -> int | None:
        return self._hub

    @cached_property
    def _hub(self) -> int | None:
        return max(sorted(self._edges), key=lambda pk: len(self._edges[pk]), default=None)

    def around(self, centre: Known) -> Neighbourhood:
        near = self._neighbours([centre])
        nodes = [centre, *near[:MOST_NODES]]
        nodes += self._neighbours(nodes)[: max(0, _ROOMY - len(nodes))]
        shown = {known.id for known in nodes}
        edges = {
            edge.id: edge
            for known in nodes
            for edge in self.edges_of(known)
            if edge.source.id in shown and edge.target.id in shown
        }
        return Neighbourhood(centre, nodes, [*edges.values()], len(near[MOST_NODES:]))

    def _neighbours(self, inner: list[Known]) -> list[Known]:
        """The best connected first."""
        ends = {end for k in inner for e in self.edges_of(k) for end in (e.source, e.target)}
        return sorted(ends - set(inner), key=lambda known: (-len(self.edges_of(known)), known.id))


class _Loaded(NamedTuple):
    directory: Directory
    rows: list[Any]
    graph: Graph


_cache: ViewpointCache[_Loaded] = ViewpointCache(size=8)


def graph_of(viewpoint: Viewpoint) -> Graph:
    return _cache.get(viewpoint, lambda: _load(viewpoint, _cache.latest(viewpoint))).graph


def _load(viewpoint: Viewpoint, earlier: _Loaded | None) -> _Loaded:
    """Most changes leave the graph as it is."""
    directory = directory_of(viewpoint)
    facts = Fact.objects.canon(viewpoint).filter(kind=FactKind.RELATIONSHIP).order_by("pk")
    own = ("pk", "entity", "target", "ended", "label")
    rows = list(facts.values_list(*own, "type", "type__name", "type__inverse_name", "type__label"))
    if earlier and earlier.directory is directory and earlier.rows == rows:
        return earlier
    return _Loaded(directory, rows, Graph(_edges(directory, rows)))


def _edges(directory: Directory, rows: list[Any]) -> list[Edge]:
    edges: dict[object, Edge] = {}
    for pk, source_id, target_id, ended, words, type_id, name, inverse, label in rows:
        source, target = directory.get(source_id), directory.get(target_id)
        if source and target and source is not target:
            edge = Edge(pk, source, type_id, label, target, name == inverse, ended, words)
            edges.setdefault((tie_key(name, inverse, source.id, target.id, words), ended), edge)
    return list(edges.values())
