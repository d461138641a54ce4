"""Revealing what is accepted in the same step, and taking that back on undo."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from campaigns.models import Campaign
from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from enrichment.models import Suggestion
from enrichment.triage.telling import Telling
from knowledge.models import Fact, FactKind
from knowledge.reveals.selection import Selection
from prose.names import loose_key
from prose.plain import plain_text
from shards.evidence import names_used_by, users_of_names
from shards.models import Placement, Shard
from shards.placements import conceal_shards, reveal_shards

Place = tuple[int, int]  # A shard and a dataset.


def reveal_accepted(
    suggestion: Suggestion,
    datasets: Sequence[str],
    readers: Mapping[int, Sequence[Telling]] | None = None,
) -> None:
    """Its open facts and the names in them. A newcomer that it brought along keeps the rest secret.

    A fact that is among `readers` goes to those that it has there, and to nobody else.
    """
    campaign, readers = suggestion.campaign, readers or {}
    untold = suggestion.made.get("untold", [])
    made = [pk for pk, _ in suggestion.made.get("facts", []) if pk not in untold]
    facts = Shard.objects.canon(gm_viewpoint(campaign), history=True, among=made)
    ids = list(facts.filter(secret=False).values_list("id", flat=True))
    moment = suggestion.source.moment if suggestion.source else end_of(suggestion.session)
    said, unsaid = _names_of_others(campaign, ids)
    ids = [pk for pk in ids if pk not in unsaid]
    with noting_names(suggestion.made, campaign, (names_used_by(ids) | said) - set(ids)):
        plain = [pk for pk in ids if pk not in readers]
        Selection(campaign, shard_ids=plain).reveal(datasets, moment=moment, names=said)
        for pk, tellings in readers.items():
            for it in tellings:
                # It holds what they knew before, so they cannot have it sooner than that.
                since = max((m for m in (moment, it.since) if m is not None), default=None)
                reveal_shards(campaign, [pk], [it.dataset_id], moment=since)
    suggestion.save()


def _names_of_others(campaign: Campaign, fact_ids: list[int]) -> tuple[set[int], set[int]]:
    """Of those whom these log entries also concern: the names that they say, and the rest."""
    gm = gm_viewpoint(campaign)
    entries = list(Fact.objects.canon(gm, among=fact_ids).exclude(other_ids=[]))
    words = " | ".join(f" {loose_key(plain_text(entry.value))} " for entry in entries)
    others = [pk for entry in entries for pk in entry.other_ids]
    names = Fact.objects.canon(gm).filter(kind=FactKind.NAME, entity__any=others)
    rows = list(names.values_list("pk", "value", "shard__secret")) if others else []
    said = {pk for pk, name, secret in rows if f" {loose_key(name)} " in words and not secret}
    return said, {pk for pk, *_ in rows} - said


@contextmanager
def noting_names(made: dict[str, Any], campaign: Campaign, name_ids: set[int]) -> Iterator[None]:
    """Note in `made` who comes to know these names meanwhile, for `conceal_names`."""
    before = _placements(campaign, [*name_ids])
    yield
    made["names"] = made.get("names", []) + [
        [*place, place in before, before.get(place)]
        for place, now in _placements(campaign, [*name_ids]).items()
        if place not in before or before[place] != now
    ]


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
