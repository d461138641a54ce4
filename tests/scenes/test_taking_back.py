from campaigns.models import Dataset
from knowledge.facts import NewFact, add_fact
from knowledge.models import Entity
from shards.models import Placement, Shard
from tests.making import finish_jobs, make_entity, reveal
from tests.scenes.reading import known_to, names_known_to, shard_saying


def everything():
    return (
        set(Shard.unfiltered.values_list("id", "status", "moment", "content__text")),
        set(Placement.unfiltered.values_list("shard", "dataset", "moment", "innate")),
        set(Dataset.unfiltered.values_list("id", "merged_into")),
    )


def test_taking_back_leaves_canon_as_it_was(api, campaign, play, mara, tobin):
    make_entity(campaign, "Aldric", aliases=["The Masked Man"])
    reveal(campaign, [shard_saying(campaign, "Tobin")], session=9)
    play(mainCharacterDescription="Sailors.", lorebook=[{"title": "Bell", "text": "Bronze."}])
    before, believed = everything(), known_to(campaign, "party")
    titles = ("Bell", "Mara", "Crypt", "The Masked Man")
    scene = play(
        present=[mara, tobin],
        mainCharacterDescription="Pirates.",
        lorebook=[{"title": title, "text": "New. %%Hidden.%%"} for title in titles],
        rewrites=[{"character": mara, "text": "I saw."}],
        states=[{"character": mara, "visible": "Pale.", "private": "Afraid."}],
    )
    assert everything() != before

    reopened = api.post(f"/scenes/{scene['id']}/take-back")
    finish_jobs(campaign)

    assert everything() == before
    assert sorted(known_to(campaign, "party").split("\n")) == sorted(believed.split("\n"))
    assert (reopened["status"], reopened["shardIds"]) == ("open", [])
    assert reopened["states"] == scene["states"]


def test_what_has_been_used_since_is_kept(api, campaign, play, mara):
    scene = play(present=[mara], lorebook=[{"title": "Crypt", "text": "Damp."}])
    crypt = Entity.unfiltered.exclude(pk=mara).get()
    add_fact(campaign, NewFact(entity_id=crypt.pk, kind="alias", value="The Pit"))
    reveal(campaign, [shard_saying(campaign, "Keeps the inn.")], session=2)

    api.post(f"/scenes/{scene['id']}/take-back")

    assert names_known_to(campaign, "gm") == {("Mara",), ("Crypt", "The Pit")}
    assert names_known_to(campaign, "party") == {("Mara",)}
    assert "Damp" not in known_to(campaign, "gm")


def test_only_the_last_committed_scene_is_taken_back(api, play):
    first, _ = play(), play()

    assert "last committed" in api.post(f"/scenes/{first['id']}/take-back", status=409)["error"]


def test_a_reopened_scene_is_corrected_and_committed_again(api, campaign, play):
    first = api.post("/scenes", narrative="The bell rang.")
    api.post("/scenes", narrative="They fled.")
    finish_jobs(campaign)

    api.post(f"/scenes/{first['id']}/take-back")
    api.patch(f"/scenes/{first['id']}", narrative="The gong rang.")
    play()

    assert known_to(campaign, "party").count("rang") == 1
    assert "gong" in known_to(campaign, "party", scene=1)
