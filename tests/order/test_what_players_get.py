import re

from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.directory import directory_of
from knowledge.facts import NewFact, add_fact
from knowledge.order.kinds import add_kind, set_own_kind
from knowledge.order.moving import move
from knowledge.order.tags import tags_of
from knowledge.relationships import relate
from knowledge.reveals.selection import of_source
from shards.models import Shard
from tests.making import found_texts, make_entity, make_source, reveal


def test_unreadable_pages_folders_tags_and_places_change_nothing(campaign, player_client, url):
    text = "Sells eels. #trader\n\n> [!secret]\n> He spies. #hushspy"
    note = make_source(campaign, text, title="Odo", folder="People", tags=["hushfile"])
    odo = make_entity(campaign, "Odo", note=note)
    of_source(campaign, note.pk).reveal(["main"], names=[named(campaign, "Odo")])
    lists = ("", "?view=cards", "?view=table&sort=Age&column=Age", "?tag=trader", "?tag=veiled")
    addresses = [url("wiki") + it for it in (*lists, "?in=folder:Cult", "?kind=Deity")]
    addresses += [url("wiki-tags"), url("wiki-branch") + "?in=folder:People"]
    addresses += [url("entity", odo.pk), url("source", note.pk)]

    def read():
        return [re.sub(r"\w{64}|\w{32}", "", player_client.get(it).text) for it in addresses]

    before = read()
    for folder in ("People", "Cult"):
        den = make_source(campaign, "Damp. #trader #veiled", title="Den", folder=folder)
        lair = make_entity(campaign, "Den", "location", note=den).pk
        relate(campaign, odo.pk, "located_at", lair)
    add_kind(campaign, "Deity", "character")
    set_own_kind(campaign, make_entity(campaign, "Umber").pk, "Deity")
    for kind, label, value in [
        *(("field", "Tags", "veiled"), ("field", "Age", "40"), ("status", "", "dead"))
    ]:
        add_fact(campaign, NewFact(entity_id=odo.pk, kind=kind, label=label, value=value))

    assert read() == before
    assert "People" in before[0] and "#trader" in before[-2] and "hush" not in "".join(before)
    assert list(tags_of(gm_viewpoint(campaign))) == ["hushfile", "hushspy", "trader", "veiled"]


def test_a_name_or_a_single_passage_does_not_tell_of_its_folder(campaign, paths):
    note = make_source(campaign, "Wears a chain.", title="Mayor", folder="Cult")
    make_entity(campaign, "Mayor", note=note)
    ada = make_entity(campaign, "Ada", description="Rows.")
    move(campaign, f"entity:{ada.pk}", "folder:Cult", user=None)
    passage = Shard.objects.canon(gm_viewpoint(campaign)).get(source=note)
    reveal(campaign, [passage.pk, named(campaign, "Mayor"), named(campaign, "Ada")])

    assert paths(party_viewpoint(campaign)) == ["Characters/Ada", "Characters/Mayor"]


def test_ticked_folders_and_tags_are_revealed_but_for_the_doubtful(campaign, gm_client, url, paths):
    text = "Eels cost a penny.\n\n## For the GM, later\n\nEels are poisoned."
    make_source(campaign, text, title="Market", folder="Town/Shops")
    make_source(campaign, "Eels swim upriver. #lore/fish", title="River")
    make_source(campaign, "Eels rule the deep.", title="Deep", folder="Sea")
    make_source(campaign, "Eels attack.", kind="session_setup", session=1, folder="Town")
    ada = make_entity(campaign, "Ada", description="Catches eels.")
    move(campaign, f"entity:{ada.pk}", "folder:Town", user=None)
    address = url("reveal-picked") + "?pick=folder:Town&pick=tag:Lore"

    held = gm_client.get(address).context["held_back"]
    gm_client.post(address, {"to": "main", "names": named(campaign, "Ada")})

    party = party_viewpoint(campaign)
    assert [it.shard.text for it in held] == ["Eels are poisoned."]
    assert paths(party) == ["Notes/River", "Town/Ada", "Town/Shops/Market"]
    assert len(found_texts(campaign, "eels", party)) == 3
    assert gm_client.get(url("reveal-picked")).url == url("wiki")


def test_a_name_that_is_unticked_stays_secret_with_its_description(campaign, gm_client, url, paths):
    for name in ("Ada", "Zog"):
        make_entity(campaign, name, description="Catches eels.")
    address = url("reveal-picked") + "?pick=kind:character"

    gm_client.post(address, {"to": "main", "names": named(campaign, "Ada")})

    assert paths(party_viewpoint(campaign)) == ["Characters/Ada"]


def named(campaign, name):
    return directory_of(gm_viewpoint(campaign)).named(name)[0].shard_ids[0]
