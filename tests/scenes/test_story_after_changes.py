import pytest
from django.urls import reverse

from campaigns.viewpoints import gm_viewpoint
from shards.models import Shard

TOLD = "The bell rang twice. Gulls left the tower."


@pytest.fixture
def narrative(campaign, play, mara):
    play(TOLD, rewrites=[{"character": mara, "text": "I hid."}])
    return Shard.objects.canon(gm_viewpoint(campaign)).get(content__text=TOLD)


@pytest.fixture
def story(client, campaign):
    def read_by(user):
        client.force_login(user)
        page = client.get(reverse("story", args=[campaign.pk]))
        ((scene, *_),) = page.context["scenes"]
        return [shard.text for shard in scene.narrative], "Changed since" in page.text

    return read_by


@pytest.mark.parametrize("when", [{}, {"session": 1}])
def test_a_replacement_is_told_in_place_to_those_who_know_it(
    api, gm, player, narrative, story, when
):
    new = api.post(f"/shards/{narrative.pk}/replace", text="The bell was silent.", **when)

    assert story(gm) == (["The bell was silent."], False)
    assert story(player) == ([TOLD], False)
    api.post(f"/shards/{new['id']}/reveal", datasets=["main"])
    assert story(player) == (["The bell was silent."], False)


def test_a_change_in_a_later_session_marks_the_scene_and_leaves_it(api, gm, narrative, story):
    api.post(f"/shards/{narrative.pk}/replace", text="The bell is melted down.", session=4)

    assert story(gm) == ([TOLD], True)


def test_a_retraction_leaves_the_rest_of_the_scene_until_it_is_undone(
    gm_client, api, gm, player, narrative, story
):
    url = reverse("never-so", args=[api.campaign.pk, narrative.pk])
    gm_client.post(url, {"sentence": 2})
    assert story(player) == story(gm) == (["The bell rang twice."], False)

    (change,) = api.get("/changes")["changes"]
    api.post(f"/changes/{change['id']}/undo")
    assert story(player) == ([TOLD], False)
