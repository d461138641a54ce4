"""Splitting a source's passages where their sentences are to have different fates."""

from collections.abc import Callable, Hashable, Sequence
from itertools import groupby, pairwise
from typing import TypeVar

from campaigns.models import Source
from prose.splicing import bare_spans, line_start
from shards.models import Shard
from shards.reconciling.pieces import Piece, stays_whole
from shards.reconciling.writing import Plan, write_plan
from shards.store import NewShard
from shards.versions import statement_like

T = TypeVar("T", bound=Hashable)


def part_passages(
    source: Source, passages: Sequence[Shard], fate: Callable[[Shard, str], T]
) -> list[tuple[Shard, T]]:
    """Each passage that results, with its sentences' fate. For now it has its origin's readers."""
    plan, fates = Plan(), list[T]()
    for shard in passages:
        for text, its_fate in _runs(shard, fate):
            draft = statement_like(shard, text, role=shard.role, position=len(fates))
            plan.in_place.append(_piece(shard, draft))
            fates.append(its_fate)
    if len(fates) == len(passages):
        return list(zip(passages, fates, strict=True))
    edited = write_plan(source, plan, user=None, typed=True).edited
    by_position = {shard.position: shard for shard in (*passages, *edited)}
    return [(by_position[at], its_fate) for at, its_fate in enumerate(fates)]


def _piece(shard: Shard, draft: NewShard) -> Piece:
    if draft.text == shard.text:
        draft.as_arrived = shard.content.as_arrived
    return Piece(draft, shard)


def _runs(shard: Shard, fate: Callable[[Shard, str], T]) -> list[tuple[str, T]]:
    text = shard.text
    spans = bare_spans(text) or [(0, len(text))]
    fates = {span: fate(shard, text[slice(*span)]) for span in spans}
    for mark, below in pairwise(spans):
        # A callout's opening line goes with what it opens.
        if text.startswith("[!", mark[0]) and text[slice(*mark)].endswith("]"):
            fates[mark] = fates[below]
    runs = [(it, list(run)) for it, run in groupby(spans, fates.__getitem__)]
    if len(runs) == 1 or stays_whole(shard):
        return [(text, runs[0][0])]
    cuts = [
        max(line_start(text, below[0][0]), above[-1][1])
        for (_, above), (_, below) in pairwise(runs)
    ]
    return [
        (text[start:end].strip(), its_fate)
        for (its_fate, _), start, end in zip(runs, [0, *cuts], [*cuts, None], strict=True)
    ]
