import pytest

from campaigns.errors import BadInput, Conflict
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import current_fact, delete_entity, set_description, update_entity
from knowledge.facts import add_version
from knowledge.merging import merge_entities, undo_merge
from knowledge.models import Fact
from knowledge.relationship_types import TypeBook, create_type, update_type
from knowledge.relationships import delete_type, merge_type, relate
from shards.models import Shard, Status
from shards.placements import conceal_shards
from shards.review import approve_shards
from shards.staging import staging_shards
from tests.making import found_texts, make_entity, make_shard, reveal


def names(viewpoint):
    return [known.names for known in directory_of(viewpoint)]


def name_shards(campaign, entity):
    return directory_of(gm_viewpoint(campaign)).get(entity.pk).shard_ids


def sentences(campaign):
    facts = Fact.objects.canon(gm_viewpoint(campaign)).filter(kind="relationship")
    return sorted(facts.values_list("shard__content__text", flat=True))


@pytest.fixture
def pair(campaign):
    return make_entity(campaign, "Ada").pk, make_entity(campaign, "Bram").pk


def test_a_name_comes_first_and_an_alias_finds_the_other_names(campaign):
    make_shard(campaign, "Aldric, Aldric, always Aldric and his taxes.")
    make_entity(campaign, "Aldric", aliases=["The Grey Heron"])

    assert found_texts(campaign, "aldric")[0] == "Aldric"
    assert "Aldric, Aldric, always Aldric and his taxes." in found_texts(campaign, "the grey heron")


def test_a_rename_keeps_the_old_name_and_rewords_the_facts(campaign, pair):
    relate(campaign, pair[0], "knows", pair[1])

    update_entity(campaign, pair[0], name="Adelaide")

    assert names(gm_viewpoint(campaign)) == [("Adelaide", "Ada"), ("Bram",)]
    assert sentences(campaign) == ["Adelaide knows Bram."]


def test_revealing_a_fact_reveals_its_names_and_hiding_a_name_hides_its_facts(campaign, pair):
    party = party_viewpoint(campaign)
    reveal(campaign, [relate(campaign, pair[0], "knows", pair[1])[0].pk])
    assert names(party) == [("Ada",), ("Bram",)]

    conceal_shards(campaign, name_shards(campaign, make_entity(campaign, "Unknown")))
    conceal_shards(campaign, directory_of(party).get(pair[1]).shard_ids)
    assert [shard.text for shard in Shard.objects.canon(party)] == ["Ada"]


def test_approving_a_fact_approves_its_name(campaign):
    make_entity(campaign, "Ada", description="A rower.", status=Status.STAGING)
    assert names(gm_viewpoint(campaign)) == []

    approve_shards(campaign, [staging_shards(campaign).last().pk], gm=None)

    assert names(gm_viewpoint(campaign)) == [("Ada",)]


def test_an_entity_known_only_by_an_alias_keeps_its_name_hidden(campaign):
    mayor = make_entity(campaign, "Mayor Aldric", aliases=["The Masked Man"])
    reveal(campaign, name_shards(campaign, mayor)[1:])

    assert names(party_viewpoint(campaign)) == [("The Masked Man",)]
    assert found_texts(campaign, "Aldric", party_viewpoint(campaign)) == []


def test_a_merge_is_a_secret_until_revealed_and_can_be_undone(campaign, pair):
    gm, party = gm_viewpoint(campaign), party_viewpoint(campaign)
    reveal(campaign, [known.shard_ids[0] for known in directory_of(gm)])

    merge = merge_entities(campaign, pair[1], pair[0])
    assert (names(gm), names(party)) == ([("Ada", "Bram")], [("Ada",), ("Bram",)])
    reveal(campaign, [merge.pk])
    assert names(party) == [("Ada", "Bram")]

    undo_merge(campaign, pair[1])
    assert names(gm) == names(party) == [("Ada",), ("Bram",)]


def test_an_edit_keeps_who_knows_but_a_version_starts_secret(campaign, pair):
    party = party_viewpoint(campaign)
    reveal(campaign, [set_description(campaign, pair[0], "A rower.").pk])

    edited = set_description(campaign, pair[0], "A strong rower. %%And a spy.%%")
    add_version(edited, value="A retired rower.")

    assert current_fact(campaign, pair[0], "description").value == "A retired rower."
    assert {shard.text for shard in Shard.objects.canon(party)} == {"Ada", "A strong rower."}


def test_deleting_an_entity_takes_its_facts_out_of_search(campaign, pair):
    relate(campaign, pair[1], "knows", pair[0])

    delete_entity(campaign, pair[0])

    assert (found_texts(campaign, "Ada"), sentences(campaign)) == ([], [])


@pytest.mark.parametrize(
    ("first", "second", "turned"),
    [
        ("owns", "owned_by", True),
        ("employs", "works_for", True),
        ("works_for", "Employed by", False),
        ("friend_of", "friend_of", True),
    ],
)
def test_a_relationship_is_stored_once_however_it_is_worded(campaign, pair, first, second, turned):
    fact, _ = relate(campaign, pair[0], first, pair[1])
    source, target = pair[::-1] if turned else pair

    assert relate(campaign, source, second, target) == (fact, False)


def test_an_unknown_type_is_refused_rather_than_created(campaign, pair):
    with pytest.raises(BadInput, match="no such relationship type"):
        relate(campaign, pair[0], "haunts", pair[1])
    assert len(TypeBook(campaign).types) == 14


def test_renaming_a_type_changes_what_search_finds(campaign, pair):
    haunts = create_type(campaign, name="haunts")
    relate(campaign, pair[0], "haunts", pair[1])

    update_type(haunts, name="torments")

    assert found_texts(campaign, "torments") == ["Ada torments Bram."]


def test_merging_a_type_collapses_duplicates_and_is_remembered(campaign, pair):
    stray = create_type(campaign, name="property_of")
    relate(campaign, pair[0], "owns", pair[1])
    relate(campaign, pair[1], "property_of", pair[0])
    owns = TypeBook(campaign).resolve("owns")[0]
    with pytest.raises(Conflict):
        delete_type(stray)

    merge_type(stray, owns, reverse=True)

    assert sentences(campaign) == ["Ada owns Bram."]
    assert TypeBook(campaign).resolve("property of") == (owns, True)
