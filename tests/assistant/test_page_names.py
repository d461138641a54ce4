from django.urls import reverse

from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from shards.models import Shard
from tests.making import found_texts, make_source, reveal

PRICES = "An inn.\n\n## Prices\n\nA room is 2 gp."


def test_a_passage_is_found_by_the_name_of_its_page(campaign):
    make_source(campaign, "## Rooms\n\nThe guard room has one room key.", title="The Keep")
    make_source(campaign, PRICES, title="The Singing Kettle")

    assert found_texts(campaign, "room at the singing kettle")[0] == "A room is 2 gp."


def test_a_notes_alias_finds_it_for_the_gm_alone_until_it_is_removed(api, campaign):
    note = api.post("/sources", kind="note", title="Inn", text=PRICES, aliases=["Teapot", " "])
    reveal(campaign, [it.pk for it in Shard.objects.canon(gm_viewpoint(campaign))])

    assert note["aliases"] == ["Teapot"]
    assert "A room is 2 gp." in found_texts(campaign, "teapot")
    assert found_texts(campaign, "teapot", party_viewpoint(campaign)) == []

    assert api.patch(f"/sources/{note['id']}", title="The Inn")["aliases"] == ["Teapot"]
    api.patch(f"/sources/{note['id']}", aliases=[])
    assert found_texts(campaign, "teapot") == []


def test_the_editor_saves_aliases_and_a_post_without_them_keeps_them(gm_client, campaign):
    note = make_source(campaign, PRICES, title="Inn")
    address = reverse("source-edit", args=[campaign.pk, note.pk])

    gm_client.post(address, {"title": "Inn", "text": "A", "based_on": 1, "aliases": "Pot\r\nUrn"})
    gm_client.post(address, {"title": "Inn", "text": "B", "based_on": 2})

    note.refresh_from_db()
    assert (note.text, note.aliases) == ("B", ["Pot", "Urn"])
    assert "Pot\nUrn" in gm_client.get(address).content.decode()


def test_a_link_leads_to_a_note_by_its_alias(gm_client, campaign):
    inn = make_source(campaign, PRICES, title="Inn", aliases=["Teapot"])
    plan = make_source(campaign, "They sleep at the [[Teapot]].")

    page = gm_client.get(plan.get_absolute_url()).content.decode()

    assert f'href="{inn.get_absolute_url()}"' in page
