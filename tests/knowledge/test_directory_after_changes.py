"""A directory reuses the one before it, and must equal one that is made from nothing."""

import random
from contextlib import suppress

import pytest

from campaigns.errors import Refusal
from campaigns.lifecycle import update_campaign
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import delete_entity, update_entity
from knowledge.merging import merge_entities, undo_merge
from knowledge.models import Fact
from shards.placements import conceal_shards, datasets_named
from tests.making import make_entity, make_shard, reveal


@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_to_names_and_merges(campaign, seed):
    dice, main = random.Random(seed), datasets_named(campaign, ["main"])
    ids = [make_entity(campaign, f"Guard {number}").pk for number in range(6)]

    def facts():
        every = [fact.pk for fact in Fact.objects.canon(gm_viewpoint(campaign)).order_by("pk")]
        return dice.sample(every, min(len(every), 3))

    changes = [
        *[lambda: merge_entities(campaign, *dice.sample(ids, 2))] * 3,
        *[lambda: reveal(campaign, facts())] * 3,
        lambda: conceal_shards(campaign, facts()[:1], main),
        lambda: undo_merge(campaign, dice.choice(ids)),
        lambda: update_entity(campaign, dice.choice(ids), name=f"Captain {dice.randrange(99)}"),
        lambda: update_entity(campaign, dice.choice(ids), kind="creature"),
        lambda: delete_entity(campaign, dice.choice(ids)),
        lambda: ids.append(make_entity(campaign, f"Clerk {len(ids)}").pk),
    ]
    for step in range(20):
        with suppress(Refusal):
            dice.choice(changes)()
        for viewpoint in (gm_viewpoint(campaign), party_viewpoint(campaign)):
            never_asked = viewpoint.at(2**60 + step)
            assert list(directory_of(viewpoint)) == list(directory_of(never_asked))


def test_it_stays_the_same_while_the_names_and_the_language_do(campaign):
    make_entity(campaign, "Greta")
    before = directory_of(gm_viewpoint(campaign))
    make_shard(campaign)
    assert directory_of(gm_viewpoint(campaign)) is before
    assert not before.mentions("Es ist Gretas Boot.")

    campaign = update_campaign(campaign, language="de")

    assert directory_of(gm_viewpoint(campaign)).mentions("Es ist Gretas Boot.")
