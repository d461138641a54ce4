import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaigns.viewpoints import party_of
from knowledge.models import Scene
from tests.making import make_source
from tests.scenes.reading import names_known_to


def shown(client, name, campaign, *args):
    response = client.get(reverse(name, args=[campaign.pk, *args]))
    assert response.status_code == 200
    return response.content.decode()


def test_the_story_shows_each_reader_their_own(gm_client, api, campaign, play, player, mara):
    play("The bell rang. %%By a ghost.%%", rewrites=[{"character": mara, "text": "I hid."}])
    api.post("/scenes", narrative="Still open.")
    texts = ("bell rang", "ghost", "I hid", "Still open")

    def read():
        return [text for text in texts if text in shown(gm_client, "story", campaign)]

    assert read() == ["bell rang", "ghost", "I hid"]
    gm_client.post(reverse("switch-spoilers", args=[campaign.pk]), {"hide": "on"})
    assert read() == ["bell rang"]
    gm_client.force_login(player)
    assert read() == ["bell rang"]


def test_the_story_costs_the_same_queries_as_it_grows(gm_client, campaign, play):
    counts = []
    for _ in range(2):
        play(), play()
        shown(gm_client, "story", campaign)
        with CaptureQueriesContext(connection) as queries:
            shown(gm_client, "story", campaign)
        counts.append(len(queries))

    assert counts[0] == counts[1]


def test_no_spoilers_leaves_only_the_narrative(gm_client, api, campaign, mara):
    make_source(campaign, "Ambush them.", kind="session_setup", session=1)
    state = {"character": mara, "private": "Plans to flee."}
    api.post("/scenes", narrative="The bell rang. %%By a ghost.%%", states=[state])
    texts = ("bell rang", "ghost", "flee", "Ambush")
    assert all(text in shown(gm_client, "run", campaign) for text in texts)

    gm_client.post(reverse("switch-spoilers", args=[campaign.pk]), {"hide": "on"})

    assert [text for text in texts if text in shown(gm_client, "run", campaign)] == ["bell rang"]


def test_a_newcomer_is_created_only_with_a_saved_scene(gm_client, campaign):
    row = {"character": "new:Brom", "present": "new:Brom", "view": "", "visible": "", "private": ""}
    url = reverse("start-scene", args=[campaign.pk])

    assert gm_client.post(url, row | {"narrative": " "}).status_code == 400
    assert names_known_to(campaign, "gm") == set()
    gm_client.post(url, row | {"narrative": "He nods."})
    assert names_known_to(campaign, "gm") == {("Brom",)}
    assert "He nods." in shown(gm_client, "scene", campaign, Scene.unfiltered.get().pk)


def test_the_gm_marks_the_party(gm_client, campaign, mara):
    url = reverse("change-cast", args=[campaign.pk])

    assert b"Keeps the inn." in gm_client.post(url, {"name": "mara"}).content
    gm_client.post(url, {"character": mara, "change": "join"})
    assert party_of(campaign) == [int(mara)]
    gm_client.post(url, {"character": mara, "change": "leave"})
    assert party_of(campaign) == []


def stamp_in(page, name):
    return {
        name: re.search(rf'class="stack scene-form".*?name="{name}" value="(\w+)"', page, re.S)[1]
    }


def test_the_form_starts_one_scene_however_often_it_is_sent(gm_client, campaign):
    form = stamp_in(shown(gm_client, "run", campaign), "once") | {"narrative": "He nods."}
    url = reverse("start-scene", args=[campaign.pk])

    statuses = [gm_client.post(url, form | more).status_code for more in ({}, {}, {"time": "dusk"})]

    assert (statuses, Scene.unfiltered.count()) == ([302, 302, 409], 1)


@pytest.mark.parametrize("part", ["narrative", "audience", "present", "states", "lorebook"])
def test_a_save_over_an_unseen_change_to_any_part_is_refused(gm_client, api, campaign, mara, part):
    scene_id = api.post("/scenes", narrative="He nods.")["id"]
    form = stamp_in(shown(gm_client, "scene", campaign, scene_id), "seen")
    changes = {
        "narrative": "He bows.",
        "audience": "present",
        "present": [mara],
        "states": [{"character": mara, "private": "Afraid."}],
        "lorebook": [{"title": "The Bell", "text": "Bronze."}],
    }
    changed = api.patch(f"/scenes/{scene_id}", **{part: changes[part]})

    form |= {"narrative": "He nods.", "audience": "party"}
    url = reverse("scene", args=[campaign.pk, scene_id])
    response = gm_client.post(url, form, headers={"HX-Request": "true"})

    assert (response.status_code, api.get(f"/scenes/{scene_id}")) == (409, changed)
    assert "changed elsewhere" in response.json()["notice"]
