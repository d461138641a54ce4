import pytest

from campaigns.models import Member
from knowledge.facts import NewFact, add_fact
from knowledge.models import RelationshipType
from tests.api import Api
from tests.making import make_entity, make_shard, reveal
from tests.scenes.reading import shard_saying


def search(api, tool, query="bell", **body):
    (answer,) = api.post("/knowledge/search", tool=tool, queries=[query], **body)["answers"]
    return {result["text"]: result["metadata"] for result in answer["results"]}


@pytest.fixture
def bells(campaign, play, mara):
    for dataset in ("world", "main", mara):
        label = "own" if dataset == mara else dataset
        reveal(campaign, [make_shard(campaign, f"{label} bell").pk], to=dataset)
    make_shard(campaign, "hidden bell")
    play(mainCharacterDescription="bell ringers")


def test_each_tool_reads_its_dataset_and_the_main_character(api, bells, mara):
    world = search(api, "world")

    assert {text: about["secret"] for text, about in world.items()} == {
        "world bell": False,
        "hidden bell": True,
        "bell ringers": False,
    }
    assert search(api, "main_character").keys() == {"main bell", "bell ringers"}
    assert search(api, "character", characterId=mara).keys() == {"own bell", "bell ringers"}
    assert search(api, "main_character", viewpoint=mara).keys() == {"bell ringers"}


def test_no_tool_gives_a_player_more_than_their_own(campaign, bells, player, mara):
    api = Api(player, campaign)
    assert search(api, "world", viewpoint="gm").keys() == {"world bell", "bell ringers"}
    api.post("/knowledge/search", status=404, tool="character", characterId=mara, queries=["bell"])

    reveal(campaign, [shard_saying(campaign, "Mara")])
    reveal(campaign, [shard_saying(campaign, "main bell")], to=mara)
    assert search(api, "character", characterId=mara).keys() == {"bell ringers"}

    Member.objects.filter(user=player).update(dataset=mara)
    assert "own bell" in search(api, "character")


def test_the_gm_gets_the_version_that_the_party_believes(api, campaign):
    old = make_shard(campaign, "The bell hangs.")
    reveal(campaign, [old.pk])
    api.post(f"/shards/{old.pk}/replace", text="The bell is stolen.")

    assert search(api, "main_character").keys() == {"The bell hangs."}


def test_asking_about_the_tavern_brings_its_owner_if_that_is_known(api, campaign):
    tavern = make_entity(campaign, "Tankard", "location", description="Smoky.")
    owner = make_entity(campaign, "Brom", description="Has one eye.")
    owns = RelationshipType.objects.of(campaign).first()
    edge = add_fact(
        campaign, NewFact(entity_id=owner.pk, kind="relationship", type=owns, target_id=tavern.pk)
    )
    described = [shard_saying(campaign, text) for text in ("Smoky.", "Has one eye.")]
    reveal(campaign, described, to="world")

    assert "Has one eye." in search(api, "world", "Tankard", detail="brief")
    assert "Has one eye." not in search(api, "world", "Tankard", viewpoint="party")
    reveal(campaign, [edge.pk], to="world")
    assert "Has one eye." in search(api, "world", "Tankard", viewpoint="party")


def test_the_level_sets_how_much_comes_back(api, campaign):
    for number in range(25):
        make_shard(campaign, f"bell {number}")

    levels = ("brief", "detailed", "comprehensive")
    assert [len(search(api, "world", detail=level)) for level in levels] == [3, 8, 20]


@pytest.mark.parametrize(
    ("body", "cause"),
    [({"queries": ["a"] * 11}, "10 queries"), ({"tool": "character"}, "characterId")],
)
def test_a_bad_search_names_its_cause(api, body, cause):
    sent = {"tool": "world", "queries": ["a"]} | body
    assert cause in api.post("/knowledge/search", status=400, **sent)["error"]
