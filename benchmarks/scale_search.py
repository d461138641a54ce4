"""The search of `benchmarks.scale`: against the textbook's, the usual size's and an exact one."""

import statistics
import time
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from assistant.search.finding import find
from benchmarks import textbook
from benchmarks.big_campaigns import CHANGES, Built
from benchmarks.scratch import p95, seconds
from benchmarks.search_quality import quality
from campaigns.viewpoints import Viewpoint, viewpoint_named
from shards.search.engine import search

EXACT_SEARCHES, SEARCHES_AFTER_CHANGE = 25, 40


def compare(
    questions: Sequence[dict[str, Any]], usual: Built, large: Built, *, as_gm: bool
) -> None:
    queries = [question["question"] for question in questions]
    small, big = (
        viewpoint_named(built.campaign, "gm" if as_gm else str(built.character_id))
        for built in (usual, large)
    )
    ways: dict[str, Callable[[str], list[int]]] = {
        "usual": lambda query: [hit.shard.pk for hit in find(small, query).hits],
        "large": lambda query: [hit.shard.pk for hit in find(big, query).hits],
        "textbook": lambda query: textbook.search(big, query),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    found: dict[tuple[str, str], list[str | None]] = {}
    for query in [queries[0], *queries]:
        for name, way in ways.items():
            began = time.perf_counter()
            found[name, query] = [large.section_of.get(pk) for pk in way(query)]
            times[name].append(time.perf_counter() - began)
    slow = {name: p95(each[1:]) for name, each in times.items()}
    ours = quality(questions, lambda query: found["large", query])
    theirs = quality(questions, lambda query: found["textbook", query])
    print(
        f"Search as {'GM' if as_gm else 'a character'}, {len(queries):,} questions:"
        f" p95 {slow['large'] * 1000:.0f} ms,"
        f" {slow['textbook'] / slow['large']:.1f} times faster than the textbook's,"
        f" {slow['large'] / slow['usual']:.1f} times the usual size's\n"
        f"  top five {ours[0]:.3f} against {theirs[0]:.3f},"
        f" MRR@10 {ours[1]:.3f} against {theirs[1]:.3f}\n"
        f"  {_share_of_exact(big, _spread(queries, EXACT_SEARCHES)):.3f} of the exact top ten",
        flush=True,
    )
    _compare_after_changes(large, big, _spread(queries, SEARCHES_AFTER_CHANGE))


def _spread(queries: list[str], count: int) -> list[str]:
    return queries[:: max(len(queries) // count, 1)][:count]


def _share_of_exact(viewpoint: Viewpoint, queries: list[str]) -> float:
    def share(query: str) -> float:
        exact = {hit.shard.pk for hit in search(viewpoint, query, candidates=10**6).hits}
        return len(exact & {hit.shard.pk for hit in search(viewpoint, query).hits}) / len(exact)

    return statistics.mean(map(share, queries))


def _compare_after_changes(built: Built, viewpoint: Viewpoint, queries: list[str]) -> None:
    ours: dict[str, list[float]] = {name: [] for name in CHANGES}
    theirs = []
    for query, (name, change) in zip(queries, cycle(CHANGES.items())):
        change(built)
        ours[name].append(seconds(find, viewpoint, query))
        theirs.append(seconds(textbook.search, viewpoint, query))
    share = p95(took for each in ours.values() for took in each) / p95(theirs)
    middle = statistics.median(theirs)
    by_kind = (f"{name} {statistics.median(each) / middle:.2f}" for name, each in ours.items())
    print(
        f"  first after a change: {share:.2f} of the textbook's p95; medians:", ", ".join(by_kind)
    )
