import json

import pytest
from django.core.management import call_command

from assistant.chat.conversations import conversations
from campaigns.models import Campaign, Job
from campaigns.viewpoints import character_viewpoint, gm_viewpoint, party_viewpoint
from knowledge.directory import directory_of
from knowledge.state.assessment import assess
from shards.models import Shard
from shards.staging import staging_shards
from transfer.demo.parts import unwrapped


def read_by(viewpoint):
    return "\n".join(shard.text for shard in Shard.objects.canon(viewpoint))


def test_the_demo_has_a_secret_that_only_some_know(gm_client):
    assert "Open the sample campaign" in gm_client.get("/").text
    assert "Session 3: Low Water" in gm_client.post("/demo/", follow=True).text
    assert "Open the sample campaign" in gm_client.get("/").text
    campaign = Campaign.objects.get()
    gm, party = gm_viewpoint(campaign), party_viewpoint(campaign)
    assert directory_of(gm).named("The Cuckoo")[0].name == "Odile Varne"
    assert directory_of(party).named("The Cuckoo")[0].name == "The Cuckoo"
    for secret in ("Odile Varne is the Cuckoo", "He opened the sluice", "grey glove,"):
        assert secret in read_by(gm) and secret not in read_by(party)
    wren = character_viewpoint(campaign, directory_of(gm).named("Wren")[0].id)
    assert "holding a grey glove" in read_by(wren)
    nan, hask = (
        character_viewpoint(campaign, directory_of(gm).named(name)[0].id)
        for name in ("Nan", "Hask")
    )
    assert "An inn on the lowest dry street" in read_by(nan)
    assert directory_of(nan).named("The Cuckoo")[0].name == "Odile Varne"
    assert directory_of(hask).named("The Cuckoo")[0].name == "The Cuckoo"
    assert "He opened the sluice" not in read_by(nan) + read_by(hask)
    assert "You left off" not in gm_client.get(f"/campaigns/{campaign.pk}/prep/").text
    assert assess(campaign).state.threshold >= 60
    assert not Job.objects.filter(campaign=campaign, kind__icontains="enrich").exists()


@pytest.mark.django_db(transaction=True)
def test_the_command_leaves_shards_to_review(gm, capsys, scripted_model):
    call_command("demo", "--user", "gm", "--json")
    campaign = Campaign.objects.get(pk=json.loads(capsys.readouterr().out)["id"])
    waiting = staging_shards(campaign)
    assert len(waiting) == 7
    conflicting = [shard.title for shard in waiting if "conflict" in shard.content.flags]
    assert conflicting == ["Who pays for the revolution"]
    assert conversations(campaign).count() == 1
    assert scripted_model.requests == []


def test_only_wrapped_lines_are_joined():
    text = "a\nb\n\n> [!secret]\n> c\n> d\n\n- e\n  f\n- g\n\n1. h\n2. i\n\n| j |\n| k |"
    kept = "a b\n\n> [!secret]\n> c d\n\n- e f\n- g\n\n1. h\n2. i\n\n| j |\n| k |"
    assert unwrapped(text) == kept
    assert unwrapped("> [!tip] Title\n> Body") == "> [!tip] Title\n> Body"
