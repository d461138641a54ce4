import datetime
import re

import pytest
from django.utils.html import strip_tags

from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import access_entity
from knowledge.entities import current_fact, set_when
from knowledge.facts import NewFact, add_fact, add_log_entry
from knowledge.merging import merge_entities
from knowledge.relationships import relate
from knowledge.wiki.mentions import mentions_of
from shards.evidence import add_evidence
from shards.models import Shard, Status
from shards.placements import datasets_named, reveal_source
from shards.store import NewShard, add_shards
from tests.making import make_entity, make_shard, make_source, reveal


def words(response):
    return " ".join(strip_tags(response.text.partition("<main")[2]).split())


def known(campaign, entity):
    return access_entity(gm_viewpoint(campaign), entity.pk)


def test_an_article_words_relationships_from_its_side_and_says_where_facts_came_from(
    campaign, gm_client, url
):
    ada, bram = make_entity(campaign, "Ada", description="A rower."), make_entity(campaign, "Bram")
    fact, _ = relate(campaign, bram.pk, "parent_of", ada.pk)
    add_evidence(campaign, fact.pk, make_shard(campaign, "Her father.", title="Parish roll").pk)

    page = words(gm_client.get(url("entity", ada.pk)))

    assert "A rower. GM only Written by you" in page
    assert "Is a child of Bram GM only From Parish roll" in page


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Élodie", "We met Elodie's cat."),
        ("Will", "Then Will drew his sword."),
        ("The Who", "They fear the Who."),
        ("Иван", "Это меч Ивана."),
        ("アリス", "昨日アリスは来た。"),
        ("李", "昨天李来了。"),
        ("ゑ", "これはゑです。"),
        ("???", "A letter from ??? came."),
        ("The Drowned Bell", "Drowned\nBell ale."),
        ("Mirelle", "We met [[People/Mirelle|the witch]]."),
    ],
)
def test_older_text_is_found_as_a_mention(campaign, name, text):
    shard = make_shard(campaign, text)
    make_shard(campaign, "Will you wait for アリストテレス? They will.")
    make_shard(campaign, text, status=Status.STAGING)

    found = mentions_of(gm_viewpoint(campaign), known(campaign, make_entity(campaign, name)))

    assert [mention.shard for mention in found.items] == [shard]
    assert "<mark>" in found.items[0].excerpt


def test_a_mention_in_a_table_is_quoted_without_its_borders(campaign):
    make_shard(campaign, "| Roll | Patron |\n|---|---|\n| 1 | Ada |")

    [mention] = mentions_of(
        gm_viewpoint(campaign), known(campaign, make_entity(campaign, "Ada"))
    ).items

    assert mention.excerpt == "Roll · Patron · 1 · <mark>Ada</mark>"


def test_paging_reaches_every_mention_past_any_number_of_ordinary_words(campaign):
    lines = ["We met Hope." if n % 50 == 0 else "There is no hope." for n in range(250)]
    shards = add_shards(campaign, [NewShard(title="Log", text=t, status="approved") for t in lines])
    hope, seen, before = known(campaign, make_entity(campaign, "Hope")), [], None

    for _ in range(3):
        page = mentions_of(gm_viewpoint(campaign), hope, before=before, size=2)
        seen, before = seen + [mention.shard for mention in page.items], page.before

    assert (seen, before) == (shards[::50][::-1], None)


def test_an_imported_note_is_the_body_but_never_unmasks_an_alias(
    campaign, gm_client, player_client, url
):
    note = make_source(campaign, "The mayor.\n\nHe keeps bees.", title="Aldric")
    mayor = make_entity(campaign, "Aldric", description="The mayor.", aliases=["Mask"], note=note)
    reveal_source(note, datasets_named(campaign, ["main"]))
    reveal(campaign, known(campaign, mayor).shard_ids[1:])

    page = words(gm_client.get(url("entity", mayor.pk)))

    assert (page.count("The mayor."), page.count("He keeps bees.")) == (1, 1)
    assert "bees" not in player_client.get(url("entity", mayor.pk)).text


def test_secrets_change_nothing_on_a_players_pages(campaign, player_client, url):
    ada, mask = (
        make_entity(campaign, "Ada", description="Seeks Cole."),
        make_entity(campaign, "Mask"),
    )
    shown = [
        relate(campaign, ada.pk, "knows", mask.pk)[0],
        add_log_entry(campaign, ada.pk, "Rowed."),
    ]
    reveal(campaign, [fact.pk for fact in (*shown, current_fact(campaign, ada.pk, "description"))])
    about_one = ("entity", "entity-card", "entity-mentions", "graph-data")
    paths = [*map(url, ("wiki", "timeline", "graph")), url("entity-choices") + "?q=a"]
    paths += [url(name, entity.pk) for name in about_one for entity in (ada, mask)]

    def read():
        return [re.sub(r"\w{64}", "TOKEN", player_client.get(path).text) for path in paths]

    before = read()
    cole = make_entity(campaign, "Cole", aliases=["Ada"])
    merge_entities(campaign, mask.pk, cole.pk)
    relate(campaign, ada.pk, "enemy_of", cole.pk)
    add_log_entry(campaign, ada.pk, "Stole the bell.", session=1)
    add_fact(campaign, NewFact(entity_id=ada.pk, kind="status", value="dead"))
    add_evidence(campaign, shown[0].pk, make_shard(campaign, "Ada unmasks Mask.").pk, "Ada")
    make_source(campaign, "Ada dies.", kind="session_setup", session=2)

    assert read() == before
    assert "Rowed." in before[1] and "hx-post" not in "".join(before)
    assert {player_client.get(url(name, cole.pk)).status_code for name in about_one} == {404}


def test_viewing_as_the_party_hides_secrets_and_controls(campaign, gm_client, url):
    ada = make_entity(campaign, "Ada", description="A spy.")
    reveal(campaign, known(campaign, ada).shard_ids)
    http_session = gm_client.session
    http_session[f"view-as-{campaign.pk}"] = ["party"]
    http_session.save()

    page = gm_client.get(url("entity", ada.pk)).text

    assert "A spy." not in page and url("entity-edit", ada.pk) not in page


def test_the_timeline_runs_through_history_and_then_the_sessions(campaign, gm_client, url):
    ada = make_entity(campaign, "Ada").pk
    add_log_entry(campaign, ada, "Second.", session=10)
    add_log_entry(campaign, ada, "First.", session=2)
    add_log_entry(campaign, ada, "Dated.", date=datetime.date(2024, 1, 1))
    for name, when in [("Flood", "3 Thaw 412"), ("Fire", "30 Frost 98"), ("Dawn", "900 years ago")]:
        set_when(campaign, make_entity(campaign, name, "event").pk, world_date=when)
    make_source(campaign, "Nothing yet.", kind="session_setup", session=11)

    page = words(gm_client.get(url("timeline")))

    order = ["Dawn", "Fire", "Flood", "Dated.", "Session 2", "First.", "Second.", "Session 11"]
    assert sorted(order, key=page.index) == order


def test_a_session_with_nothing_logged_shows_the_gm_how_it_was_written_up(
    campaign, gm_client, url, player
):
    make_source(campaign, "A troll waits.", kind="session_setup", session=1)
    make_source(campaign, "Dice fell.", kind="session_play", session=1)
    make_source(campaign, "They *crossed* the ford.", kind="session_wrap_up", session=1)
    make_source(campaign, "They made camp.", kind="session_play", session=2)

    page = words(gm_client.get(url("timeline")))

    assert "Session 1 They crossed the ford. Session 2 They made camp." in page
    gm_client.force_login(player)
    assert "They" not in words(gm_client.get(url("timeline")))


def test_a_link_to_a_name_with_no_page_lets_the_gm_alone_create_it(
    campaign, gm_client, url, player
):
    ada = make_entity(campaign, "Ada", description="Runs [[Nail & Co|a shop]].")
    reveal(campaign, [shard.pk for shard in Shard.objects.canon(gm_viewpoint(campaign))])
    address = url("entity-new") + "?name=Nail+%26+Co"

    assert f'href="{address}"' in gm_client.get(url("entity", ada.pk)).text
    assert 'value="Nail &amp; Co"' in gm_client.get(address).text
    gm_client.force_login(player)
    page = gm_client.get(url("entity", ada.pk)).text
    assert "Runs a shop." in page and "Nail" not in page


def test_the_graph_opens_on_the_best_connected_entity(campaign, gm_client, url):
    ada, bram, cole, _ = (make_entity(campaign, name).pk for name in ("Ada", "Bram", "Cole", "Dee"))
    relate(campaign, ada, "knows", bram)
    relate(campaign, bram, "employs", cole)

    assert "Around Bram" in words(gm_client.get(url("graph")))
    data = gm_client.get(url("graph-data", ada)).json()
    assert [node["name"] for node in data["nodes"]] == ["Ada", "Bram", "Cole"]
    assert [edge["label"] for edge in data["edges"]] == ["knows", "employs"]


def test_a_description_is_not_repeated_by_the_note_that_links_its_words(gm_client, campaign):
    note = make_source(campaign, "Sells *eels* in [[Hale]].\n\nKeeps bees.", title="Odo")
    odo = make_entity(campaign, "Odo", description="Sells eels in Hale.", note=note)

    page = gm_client.get(f"/campaigns/{campaign.pk}/entities/{odo.pk}/")

    assert words(page).count("Sells") == 1 and "Keeps bees." in words(page)


def test_an_empty_wiki_tells_the_gm_alone_of_what_waits(campaign, api, gm_client, url, player):
    api.upload("Odo.md", b"---\ntype: npc\n---\nOdo sells eels.")

    assert "Review Odo.md" in words(gm_client.get(url("wiki")))
    gm_client.force_login(player)
    assert "Odo" not in gm_client.get(url("wiki")).text
