"""Revealing what is accepted in the same step, and taking that back on undo."""

from collections.abc import Sequence

from campaigns.models import Campaign
from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from enrichment.models import Suggestion
from knowledge.reveals.selection import Selection
from shards.evidence import names_used_by, users_of_names
from shards.models import Placement
from shards.placements import conceal_shards, reveal_shards

Place = tuple[int, int]  # A shard and a dataset.


def reveal_accepted(suggestion: Suggestion, datasets: Sequence[str]) -> None:
    """Its facts and the names in them. A newcomer that it brought along keeps the rest secret."""
    campaign = suggestion.campaign
    ids = [pk for pk, _ in suggestion.made.get("facts", [])]
    names = list(names_used_by(ids) - set(ids))
    before = _placements(campaign, names)
    moment = suggestion.source.moment if suggestion.source else end_of(suggestion.session)
    Selection(campaign, shard_ids=ids).reveal(datasets, moment=moment)
    suggestion.made["names"] = [
        [*place, place in before, before.get(place)]
        for place, now in _placements(campaign, names).items()
        if place not in before or before[place] != now
    ]
    suggestion.save()


def conceal_names(suggestion: Suggestion) -> None:
    """Once its facts are gone. A name stays known if a fact revealed since says it too."""
    campaign = suggestion.campaign
    for name, dataset, was_known, moment in suggestion.made.get("names", []):
        if was_known:
            reveal_shards(campaign, [name], [dataset], moment=moment)
        elif not any(it == dataset for _, it in _placements(campaign, [*users_of_names([name])])):
            conceal_shards(campaign, [name], [dataset])


def _placements(campaign: Campaign, shard_ids: list[int]) -> dict[Place, int | None]:
    placed = Placement.objects.canon(gm_viewpoint(campaign), history=True)
    rows = placed.filter(shard__any=shard_ids, innate=False)
    return {(it.shard_id, it.dataset_id): it.moment for it in rows}
