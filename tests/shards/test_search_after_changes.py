"""A search reuses what earlier ones loaded. It must give what one from nothing would."""

import random

import numpy as np
import pytest

from campaigns.canon_lock import changing_canon
from campaigns.sessions import describe_session
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from shards.models import Shard, Status
from shards.placements import conceal_shards, datasets_named
from shards.review import approve_shards, restage_shards
from shards.search import keywords, meaning, readable, signs
from shards.search.binary import fetch_binary
from shards.search.readable import load_readable, readable_by
from shards.store import delete_shards, rewrite_shards
from shards.vectors import forget_vectors, store_vectors
from shards.versions import succeed
from tests.making import found_texts, make_shard, make_source, reveal

MODEL = "random"
QUERY = np.random.default_rng(0).normal(size=128)


def embed(campaign, shard, seed, dimensions=128):
    vectors = np.random.default_rng(seed).normal(size=(1 + seed % 3, dimensions))
    with changing_canon(campaign):
        store_vectors(campaign, MODEL, {shard.pk: vectors})


def contents(loaded):
    cosines = loaded.signs.cosines(QUERY) if loaded.signs else []
    by_id = dict(zip(loaded.ids[loaded.sign_rows].tolist(), cosines, strict=True))
    return loaded.ids.tolist(), loaded.lengths.tolist(), by_id


def forget(campaign, shard):
    with changing_canon(campaign):
        forget_vectors([shard.pk])


@pytest.mark.parametrize("seed", range(3))
def test_arrays_kept_through_any_changes_equal_new_ones(campaign, seed):
    dice, party = random.Random(seed), party_viewpoint(campaign)
    shards = [make_shard(campaign, f"Bell {number}") for number in range(6)]
    reveal(campaign, [shard.pk for shard in shards])
    changes = [
        *[lambda shard: embed(campaign, shard, dice.randrange(999))] * 6,
        lambda shard: forget(campaign, shard),
        lambda shard: rewrite_shards(campaign, [shard.content]),
        lambda shard: restage_shards(campaign, [shard.pk], gm=None),
        lambda shard: approve_shards(campaign, [shard.pk], gm=None),
        lambda shard: conceal_shards(campaign, [shard.pk], datasets_named(campaign, ["main"])),
        lambda shard: reveal(campaign, [shard.pk]),
        lambda shard: succeed(campaign, shard, make_shard(campaign, "A later bell")),
    ]

    for _ in range(30):
        for _ in range(dice.randint(1, 2)):
            dice.choice(changes)(Shard.unfiltered.get(pk=dice.choice(shards).pk))
        for viewpoint in (gm_viewpoint(campaign), party):
            kept, new = readable_by(viewpoint, MODEL), load_readable(viewpoint, MODEL)
            assert contents(kept) == contents(new)


def test_only_the_signs_that_changed_are_fetched_again(campaign, monkeypatch):
    gm, (same, changed, gone) = gm_viewpoint(campaign), (make_shard(campaign, t) for t in "abc")
    for seed, shard in enumerate([same, changed, gone]):
        embed(campaign, shard, seed)
    readable_by(gm, MODEL)
    fetched, fetch = [], readable.fetch_signs
    monkeypatch.setattr(
        readable, "fetch_signs", lambda ids, model: fetched.extend(ids) or fetch(ids, model)
    )

    embed(campaign, changed, 7)
    delete_shards(campaign, [gone.pk])

    assert sorted(readable_by(gm, MODEL).signs.ids) == [same.pk, changed.pk]
    assert changed.pk in fetched
    assert same.pk not in fetched


def test_vectors_of_another_size_replace_those_that_were_kept(campaign):
    gm, shards = gm_viewpoint(campaign), [make_shard(campaign, text) for text in "ab"]
    for dimensions in (128, 256):
        for seed, shard in enumerate(shards):
            embed(campaign, shard, seed, dimensions)

        signs = readable_by(gm, MODEL).signs
        assert (len(signs), signs.dimensions, len(signs.bits)) == (2, dimensions, dimensions // 64)


def test_a_common_word_finds_what_became_canon_since_it_was_last_asked(campaign, monkeypatch):
    monkeypatch.setattr(keywords, "COMMON_POSTINGS", 1)
    make_shard(campaign, "An old bell.")
    waiting = make_shard(campaign, "A new bell.", status=Status.STAGING)
    assert found_texts(campaign, "bell") == found_texts(campaign, "bell") == ["An old bell."]

    approve_shards(campaign, [waiting.pk], gm=None)

    assert sorted(found_texts(campaign, "bell")) == ["A new bell.", "An old bell."]


def test_a_session_is_found_by_the_title_that_it_has_now(campaign):
    source = make_source(campaign, "They rowed home.", kind="session_wrap_up", session=1)
    assert found_texts(campaign, "fog of war") == []

    describe_session(source.session, title="Fog of War", date=None, world_date="")

    assert found_texts(campaign, "fog of war") == ["They rowed home."]


@pytest.mark.parametrize(
    ("sql", "params"),
    [(signs._FETCH, ["{1,2}", MODEL]), (meaning._EXACT, ["{0.5,0.5}", "{1,2}", 2])],
)
def test_a_list_of_ids_reaches_the_planner_as_a_constant(db, sql, params):
    plan = " ".join(line for (line,) in fetch_binary(f"EXPLAIN {sql}", params))

    assert "ANY ('{1,2}'::bigint[])" in plan
