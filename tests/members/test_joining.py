from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from campaigns.models import Invite, Member
from tests.api import Api
from tests.making import found_texts, make_entity, make_shard, reveal


def join(url, username):
    return Client().post(url, {"username": username, "new_password": "lantern-tide"}).status_code


def test_a_plain_link_serves_the_whole_table_and_a_personal_one_works_once(api, campaign):
    hero = make_entity(campaign, "Hero")
    table = api.post("/invites")["url"]
    assert (join(table, "ana"), join(table, "bo")) == (302, 302)

    for seat in ({"characterId": str(hero.pk)}, {"role": "gm"}):
        url = api.post("/invites", **seat)["url"]
        assert (join(url, next(iter(seat))), join(url, "second")) == (302, 404)

    members = api.get("/members")["members"]
    assert sorted(m["role"] for m in members) == ["gm", "gm", "player", "player", "player"]
    assert [m["characterId"] for m in members if m["characterId"]] == [str(hero.pk)]


@pytest.mark.parametrize("ending", ["expired", "revoked"])
def test_an_ended_link_lets_nobody_in(api, ending):
    invite = api.post("/invites")
    if ending == "revoked":
        api.delete(f"/invites/{invite['id']}")
    else:
        Invite.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert join(invite["url"], "ana") == 404
    assert not User.objects.filter(username="ana").exists()


def test_a_gm_who_tries_a_players_link_stays_a_gm(api, gm_client, campaign):
    url = api.post("/invites", characterId=str(make_entity(campaign, "Hero").pk))["url"]

    gm_client.post(url)

    assert Member.objects.get().role == "gm"
    assert join(url, "ana") == 302


def test_a_player_is_held_to_their_own_character(api, campaign):
    hero, rival = make_entity(campaign, "Hero"), make_entity(campaign, "Rival")
    reveal(campaign, [make_shard(campaign, "My dream.").pk], to=hero.pk)
    reveal(campaign, [make_shard(campaign, "Their dream.").pk], to=rival.pk)
    api.post("/members", username="ana", role="player", characterId=str(hero.pk))
    ana = Api(User.objects.get(username="ana"), campaign)

    for viewpoint in (None, "gm", str(rival.pk)):
        assert [r["text"] for r in ana.search("dream", viewpoint=viewpoint)] == ["My dream."]


def test_the_last_gm_can_neither_leave_nor_become_a_player(api):
    api.post("/members", 409, username="gm", role="player")
    api.delete(f"/members/{api.get('/members')['members'][0]['id']}", 409)


def test_a_players_note_waits_for_review(api, campaign, player):
    Api(player, campaign).post("/player-notes", text="My sister owns the mill.")

    [note] = api.get("/autorag/staged")["shards"]
    assert (note["title"], note["text"]) == ("Note from player", "My sister owns the mill.")
    assert found_texts(campaign, "sister") == []
