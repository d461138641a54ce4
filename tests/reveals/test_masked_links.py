"""Where a link leads is as secret as the tie between its words and its target."""

import io
import zipfile

import pytest
from django.urls import reverse

from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.directory import access_entity
from knowledge.entities import set_description
from knowledge.wiki.mentions import mentions_of
from shards.evidence import add_evidence
from shards.models import Shard
from tests.making import found_texts, make_entity, make_shard, make_source, reveal
from tests.scenes.reading import shard_saying
from transfer.exports.assembling import book_of
from transfer.exports.obsidian import write_vault
from transfer.exports.wiki_page import write_html

STORY = "They chased [[Mayor Vane|the masked man]] over the roofs."


@pytest.fixture
def mayor(campaign):
    entity = make_entity(campaign, "Mayor Vane", aliases=["The Masked Man"])
    reveal(campaign, [shard_saying(campaign, "Mayor Vane")])
    return entity.pk


def told(campaign, text):
    shard = make_shard(campaign, text)
    reveal(campaign, [shard.pk])
    return shard.pk


def as_read(campaign, shard_id):
    return Shard.objects.canon(party_viewpoint(campaign)).get(pk=shard_id).text


def test_a_link_stays_only_where_its_words_say_where_it_leads(campaign, mayor):
    make_entity(campaign, "Иван Грозный")
    reveal(campaign, [shard_saying(campaign, "Иван Грозный")])
    masked = {
        "[[Mayor Vane|the masked man]]": "the masked man",
        "[[Mayor Vane|the Mayor's killer]]": "the Mayor's killer",
        "[[Mayor Vane|Vanessa]]": "Vanessa",
        "[[Odo the Traitor|Odo]]": "Odo",
        "[[Villains/Mayor Vane#His crimes]]": "[[Mayor Vane]]",
        "| [[Mayor Vane\\|a fox]] | [[Mayor Vane\\|Vane]] |": "| a fox | [[Mayor Vane\\|Vane]] |",
        "[a thief](People/Mayor%20Vane.md)": "a thief",
        "[a thug](Mayor%20Vane), [a shade](obsidian://open?file=Vane)": "a thug, a shade",
        "![a hood](Vane.png)": "![a hood]()",
        "[1]: Mayor-Vane.md": "",
        "[[Plot|Plot › The murder]]": "[[Plot]]",
        "See: ![[Secret plan#Step 2|300]]": "See: ",
    }
    kept = [
        *("[Ana]: Hello.", "![a map](/images/1)"),
        *("[[Mayor Vane|the mayor]]", "[[Mayor Vane|Vane’s]]", "[[Mayor Vane|Vanes]]"),
        *("[[Иван Грозный|Ивана]]", "[[Somebody]]", "[rules](https://example.org/rules.md)"),
    ]
    expected = masked | {link: link for link in kept}

    shard = told(campaign, "\n".join(expected))

    assert as_read(campaign, shard).split("\n") == list(expected.values())
    assert Shard.objects.canon(gm_viewpoint(campaign)).get(pk=shard).text == "\n".join(expected)


def test_search_and_backlinks_follow_a_link_once_the_tie_is_known(campaign, mayor):
    shard, party = told(campaign, STORY), party_viewpoint(campaign)

    def leads_there(viewpoint):
        mentions = mentions_of(viewpoint, access_entity(viewpoint, mayor)).items
        return {
            shard in [mention.shard.pk for mention in mentions],
            any("roofs" in text for text in found_texts(campaign, "Mayor Vane", viewpoint)),
        }

    assert (leads_there(gm_viewpoint(campaign)), leads_there(party)) == ({True}, {False})
    reveal(campaign, [shard_saying(campaign, "The Masked Man")])
    assert (leads_there(party), as_read(campaign, shard)) == ({True}, STORY)


def test_only_the_gm_finds_a_shard_by_an_address(campaign):
    told(campaign, "They met [[Quillfeather|a scribe]]. ![[Poisoning]]")

    for query in ("Quillfeather", "Quilfeather", "Poisoning"):
        assert found_texts(campaign, query)
        assert not found_texts(campaign, query, party_viewpoint(campaign))


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Notes", "> We saw [[Quillfeather|the\n> hood]] at dusk."),
        ("Notes", "We saw [the\nhood](Quillfeather) at dusk."),
        ("Notes", "We saw the hood at dusk. See [[Plot|Plot › Quillfeather]]."),
        ("[[Quillfeather|the hood]] again", "Seen at dusk."),
        ("[the hood](Quillfeather.md) again", "Seen at dusk."),
    ],
)
def test_an_address_is_in_nothing_that_the_party_reads_finds_or_exports(api, campaign, title, text):
    api.post(f"/sources/{make_source(campaign, text, title=title).pk}/reveal", datasets=["main"])
    party, vault = party_viewpoint(campaign), io.BytesIO()
    write_vault(book_of(party), vault)

    read = str(api.post("/autorag/search", query="dusk", viewpoint="party"))

    assert ("the hood" in read, "Quill" in read) == (True, False)
    assert "Quill" not in str(zipfile.ZipFile(vault).namelist())
    assert not found_texts(campaign, "Quillfeather", party)


def test_an_embed_shows_once_its_note_may_be_read(campaign):
    make_source(campaign, "Poison the well.", title="Secret plan")
    shard = told(campaign, "Rumours abound. ![[Secret plan]]")
    assert as_read(campaign, shard) == "Rumours abound. "

    reveal(campaign, [shard_saying(campaign, "Poison the well.")])

    assert as_read(campaign, shard) == "Rumours abound. ![[Secret plan| ]]"


def test_no_page_route_prompt_or_export_gives_the_target(
    api, campaign, client, player, scripted_model
):
    text = "The roofs hid [[Hushmayor|the masked man]]. ![[Hushplan]]"
    tam = make_entity(campaign, "Tam").pk
    passage, fact = told(campaign, text), set_description(campaign, tam, text).pk
    add_evidence(campaign, fact, passage, text)
    reveal(campaign, [fact])
    scripted_model.respond = "Somebody."
    client.force_login(player)
    asking, book = {"query": "Whom did the roofs hide?"}, book_of(party_viewpoint(campaign))
    vault, html = io.BytesIO(), io.BytesIO()
    write_vault(book, vault), write_html(book, html)
    pages = [("shard", passage), ("shard", fact), ("entity", tam), ("wiki",), ("search",)]
    queries = {"search": {"q": "roofs"}, "wiki": {"view": "cards"}}
    routes = f"/api/campaigns/{campaign.pk}"

    given = [
        *(
            client.get(reverse(name, args=[campaign.pk, *ids]), queries.get(name, {})).text
            for name, *ids in pages
        ),
        *(client.get(f"{routes}/entities{path}").text for path in ("", f"/{tam}")),
        *(
            client.post(f"{routes}/autorag/{route}", asking, "application/json").text
            for route in ("search", "ai-search")
        ),
        scripted_model.requests[-1].prompt,
        html.getvalue().decode(),
        str([zipfile.ZipFile(vault).read(name) for name in zipfile.ZipFile(vault).namelist()]),
    ]

    assert [("masked man" in it, "Hush" in it) for it in given] == [(True, False)] * len(given)


@pytest.mark.parametrize("heading", ["## On ![[Poison plot]]", "## ![[Poison plot]]"])
def test_a_heading_does_not_tell_the_title_of_what_it_embeds(api, campaign, heading):
    make_source(campaign, "The duke did it.", title="Poison plot")
    note = make_source(campaign, f"{heading}\n\nThe harbour is quiet.")
    api.post(f"/sources/{note.pk}/reveal", datasets=["main"])

    found = api.search("harbour", viewpoint="party")

    assert found and "Poison" not in str(found)
