import pytest

from campaigns.lifecycle import create_campaign
from campaigns.models import Member, Source, UnscopedQuery
from campaigns.moments import end_of, moment_at
from campaigns.viewpoints import character_viewpoint, gm_viewpoint, party_viewpoint
from knowledge.models import Entity, Fact
from shards.models import Posting, Shard, ShardText, Status
from shards.versions import succeed
from tests.making import make_entity, make_shard, reveal


def texts(viewpoint, **options):
    statements = Shard.objects.canon(viewpoint, **options).filter(role="statement")
    return {shard.text for shard in statements}


def test_only_approved_shards_of_the_campaign_are_canon(campaign, gm):
    for status in Status:
        make_shard(campaign, status.value, status=status)
    make_shard(create_campaign(gm, name="Other"), "elsewhere")

    assert texts(gm_viewpoint(campaign)) == {"approved"}


def test_each_viewpoint_reads_its_own_datasets(campaign, player):
    hero, innkeeper = make_entity(campaign, "Hero"), make_entity(campaign, "Innkeeper")
    Member.objects.filter(user=player).update(dataset=hero.pk)
    make_shard(campaign, "unplaced")
    for text, dataset in {
        "world": "world",
        "main": "main",
        "hero": hero.pk,
        "inn": innkeeper.pk,
    }.items():
        reveal(campaign, [make_shard(campaign, text).pk], to=dataset)

    assert texts(gm_viewpoint(campaign)) == {"unplaced", "world", "main", "hero", "inn"}
    assert texts(party_viewpoint(campaign)) == {"world", "main"}
    assert texts(character_viewpoint(campaign, hero.pk)) == {"world", "main", "hero"}
    assert texts(character_viewpoint(campaign, innkeeper.pk)) == {"world", "inn"}


def test_a_placed_shard_that_is_not_approved_stays_hidden(campaign):
    reveal(campaign, [make_shard(campaign, status=Status.STAGING).pk], to="world")

    assert texts(party_viewpoint(campaign)) == set()


def test_both_the_shard_and_its_placement_must_date_from_the_moment(campaign):
    reveal(campaign, [make_shard(campaign, "lore").pk])
    reveal(campaign, [make_shard(campaign, "told in 4").pk], session=4)
    reveal(campaign, [make_shard(campaign, "scene 7", moment=moment_at(3, 7)).pk])
    party = party_viewpoint(campaign)

    assert texts(party.at(moment_at(3, 6))) == {"lore"}
    assert texts(party.at(end_of(3))) == {"lore", "scene 7"}
    assert texts(party.at(end_of(4))) == texts(party) == {"lore", "scene 7", "told in 4"}


def test_the_party_believes_the_old_version_until_it_learns_the_new(campaign):
    alive, dead = make_shard(campaign, "alive"), make_shard(campaign, "dead", moment=end_of(3))
    succeed(campaign, alive, dead)
    reveal(campaign, [alive.pk])
    reveal(campaign, [dead.pk], session=5)
    gm, party = gm_viewpoint(campaign), party_viewpoint(campaign)

    assert texts(gm) == texts(gm.at(end_of(3))) == texts(party) == {"dead"}
    assert texts(gm.at(end_of(2))) == texts(party.at(end_of(4))) == {"alive"}
    assert texts(gm, history=True) == {"alive", "dead"}


def test_versions_order_by_moment_and_then_by_sequence(campaign):
    late = make_shard(campaign, "late", moment=end_of(5))
    succeed(campaign, late, make_shard(campaign, "added later, dated earlier", moment=end_of(2)))
    assert texts(gm_viewpoint(campaign)) == {"late"}

    succeed(campaign, late, make_shard(campaign, "undated, added last"))
    assert texts(gm_viewpoint(campaign)) == {"undated, added last"}


def test_a_character_knows_themselves_unless_a_player_plays_them(campaign, player):
    spy = make_entity(campaign, "Tam", description="A ferryman.\n\n%%He is a spy.%%")

    def known():
        return {shard.text for shard in Shard.objects.canon(character_viewpoint(campaign, spy.pk))}

    assert known() == {"Tam", "A ferryman."}
    Member.objects.filter(user=player).update(dataset=spy.pk)
    assert known() == set()


@pytest.mark.parametrize("model", [Shard, ShardText, Posting, Fact, Entity])
def test_rows_are_gated_as_their_shards_are(campaign, model):
    make_entity(campaign, "Mirelle")

    assert model.objects.canon(gm_viewpoint(campaign)).exists()
    assert not model.objects.canon(party_viewpoint(campaign)).exists()


@pytest.mark.parametrize("model", [Shard, ShardText, Posting, Fact, Entity, Source])
def test_a_query_without_a_campaign_raises(db, model):
    with pytest.raises(UnscopedQuery):
        model.objects.all()
    with pytest.raises(UnscopedQuery):
        model.objects.of(None) if model is Source else model.objects.canon(None)


@pytest.mark.parametrize("history", [False, True])
@pytest.mark.parametrize("model", [Shard, ShardText])
def test_among_gives_what_filtering_by_those_ids_gives(campaign, gm, model, history):
    old, new = make_shard(campaign, "old"), make_shard(campaign, "new", moment=end_of(2))
    succeed(campaign, old, new)
    secret, waiting = make_shard(campaign), make_shard(campaign, status=Status.STAGING)
    elsewhere = make_shard(create_campaign(gm, name="Other"))
    reveal(campaign, [old.pk, new.pk, waiting.pk])
    every = [shard.pk for shard in (old, new, secret, waiting, elsewhere)]
    party = party_viewpoint(campaign)

    for viewpoint in (gm_viewpoint(campaign), party, party.at(end_of(1))):
        readable = {row.pk for row in model.objects.canon(viewpoint, history=history)}
        for ids in ([], every, *([pk] for pk in every)):
            among = model.objects.canon(viewpoint, history=history, among=ids)
            assert {row.pk for row in among} == readable & set(ids)
