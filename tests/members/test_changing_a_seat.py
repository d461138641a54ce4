import pytest
from django.urls import reverse

from campaigns.models import Member
from campaigns.viewpoints import party_of
from knowledge.members.membership import remove_member, set_member
from knowledge.scenes.cast import set_in_party
from tests.making import make_entity, make_shard, reveal


def test_a_change_says_what_it_gives_before_it_gives_it(campaign, gm_client, player):
    spy = make_entity(campaign, "Mara", description="Keeps the inn.").pk
    reveal(campaign, [make_shard(campaign, "I work for the duke.").pk], to=spy)
    member = Member.objects.get(user=player)
    url = reverse("change-member", args=[campaign.pk, member.pk])

    assert "every secret" in gm_client.get(url, {"seat": "gm"}).text
    assert "1 thing that the party does not know" in gm_client.get(url, {"seat": spy}).text
    assert gm_client.get(url).status_code == 400
    member.refresh_from_db()
    assert (member.role, member.dataset_id) == ("player", None)

    gm_client.post(url, {"seat": spy})
    assert party_of(campaign) == [spy]


@pytest.mark.parametrize("was_in_party", [False, True])
@pytest.mark.parametrize("then", ["player", "gm", "removed"])
def test_a_character_nobody_plays_is_in_the_party_only_as_before(
    campaign, player, was_in_party, then
):
    mara = make_entity(campaign, "Mara").pk
    set_in_party(campaign, mara, was_in_party)
    member = set_member(campaign, player, role="player", character_id=mara)
    assert party_of(campaign) == [mara]

    if then == "removed":
        remove_member(member)
    else:
        set_member(campaign, player, role=then)

    assert party_of(campaign) == ([mara] if was_in_party else [])
