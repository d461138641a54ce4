"""Telling others one new sentence of a description, and nothing else of it.

Each reader sees the latest version that they may read. So whoever knows less than the GM gets a
version of their own: what they knew, and the news.
"""

from collections.abc import Sequence
from typing import NamedTuple

from campaigns.models import Campaign, Dataset
from campaigns.viewpoints import character_viewpoint, gm_viewpoint, party_viewpoint
from knowledge.facts import versions_of
from knowledge.models import Fact
from shards.models import Placement
from shards.placements import datasets_named

_WIDEST_FIRST = (Dataset.Kind.WORLD, Dataset.Kind.MAIN, Dataset.Kind.ENTITY)


class Telling(NamedTuple):
    dataset_id: int
    knew: str
    since: int | None  # the moment from which they knew that


def tellings(description: Fact, datasets: Sequence[str]) -> list[Telling]:
    """For the chosen, and for those among them who know a version of their own. Widest first."""
    campaign, versions = description.campaign, versions_of(description)
    chosen = set(datasets_named(campaign, datasets))
    placed = Placement.objects.canon(gm_viewpoint(campaign), history=True)
    placements = list(placed.filter(shard__any=[it.pk for it in versions], innate=False))
    readers = Dataset.objects.of(campaign).filter(
        pk__in=chosen | {p.dataset_id for p in placements}
    )
    found = []
    for dataset in sorted(readers, key=lambda it: (_WIDEST_FIRST.index(it.kind), it.pk)):
        read = read_with(campaign, dataset)
        if read.isdisjoint(chosen):
            continue
        known = [
            Telling(dataset.pk, version.value, placement.moment)
            for version in versions
            for placement in placements
            if placement.shard_id == version.pk and placement.dataset_id in read
        ]
        found.append(known[-1] if known else Telling(dataset.pk, "", None))
    return found


def read_with(campaign: Campaign, dataset: Dataset) -> frozenset[int]:
    if dataset.kind == Dataset.Kind.WORLD:
        return frozenset([dataset.pk])
    if dataset.kind == Dataset.Kind.MAIN:
        return party_viewpoint(campaign).datasets
    return character_viewpoint(campaign, int(dataset.key)).datasets
