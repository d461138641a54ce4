"""What looks meant for the GM stays back in a scene, as it does in a revealed source."""

import pytest
from django.urls import reverse

from knowledge.scenes.cast import set_in_party
from tests.making import reveal
from tests.scenes.reading import known_to, shard_saying


@pytest.fixture(autouse=True)
def tobin_is_played(campaign, tobin):
    set_in_party(campaign, tobin, True)


def noted(part):
    return f"DM: hush the {part}.\n\nAll can see the {part}."


def test_no_part_tells_a_player_what_is_doubtful_in_it(api, campaign, play, tobin, mara):
    parts = ["narrative", "view", "state", "feeling", "entry", "hero"]
    play(
        noted("narrative"),
        location="Cellar (DM: hush the trap)",
        weather="Sleet",
        present=[tobin, mara],
        rewrites=[
            {"character": tobin, "text": noted("view")},
            {"character": mara, "text": noted("plot")},
        ],
        states=[{"character": tobin, "visible": noted("state"), "private": noted("feeling")}],
        lorebook=[{"title": "The Well", "text": noted("entry")}],
        mainCharacterDescription=noted("hero"),
    )

    read = known_to(campaign, "party") + known_to(campaign, tobin)

    assert "hush" not in read + str(api.get("/sessions/1/recap"))
    assert all(f"All can see the {part}" in read for part in parts) and "Sleet" in read
    assert all(f"hush the {part}" in known_to(campaign, "gm") for part in parts)
    assert "hush the plot" in known_to(campaign, mara)
    reveal(campaign, [shard_saying(campaign, "DM: hush the narrative.")])
    assert "hush the narrative" in known_to(campaign, "party")
    assert "hush" not in known_to(campaign, tobin)


def test_the_form_and_an_open_scene_say_what_will_stay_back(api, campaign, gm_client, tobin, mara):
    cast = {"character": [tobin, mara], "view": [noted("view"), noted("plot")]}
    typed = cast | {"visible": ["", ""], "private": ["", ""], "narrative": noted("narrative")}
    api.post("/scenes", narrative=noted("narrative"))

    listed = gm_client.post(reverse("scene-doubts", args=[campaign.pk]), typed).text

    assert "2 passages may be" in listed and "hush the view" in listed and "All can" not in listed
    assert "1 passage may be" in gm_client.get(reverse("run", args=[campaign.pk])).text
