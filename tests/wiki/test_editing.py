import io

import PIL.Image
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.images import image_url_in
from campaigns.moments import moment_at
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import current_fact, set_description
from knowledge.facts import NewFact, add_fact
from knowledge.merging import merge_entities
from knowledge.relationship_types import TypeBook, create_type
from knowledge.relationships import relate
from knowledge.wiki.duplicates import likely_duplicates, lookalikes
from tests.making import finish_jobs, found_texts, make_entity, reveal


def names(campaign):
    return [known.name for known in directory_of(gm_viewpoint(campaign))]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Mirelle Vane", "Mirele Vane", True),
        ("Mirelle Vane", "Vane, Mirelle", True),
        ("Mirelle Vane", "Captain Mirelle", True),
        ("Élodie", "elodie", True),
        ("The Drowned Bell", "Drowned Bells", True),
        ("Екатерина", "Катерина", True),
        ("Mirelle Vane", "Corin Vane", False),
        ("Lord Vane", "Lady Vane", False),
        ("Harbour Guard 1", "Harbour Guard 2", False),
        ("Aldric II", "Aldric III", False),
        ("North Harbour Gate", "South Harbour Gate", False),
    ],
)
def test_the_warning_and_the_list_agree_on_what_is_alike(campaign, one, other, alike):
    viewpoint = gm_viewpoint(campaign)
    make_entity(campaign, one)
    assert bool(lookalikes(directory_of(viewpoint), [other], "character")) == alike

    make_entity(campaign, other)
    assert bool(likely_duplicates(viewpoint)) == alike


def test_a_near_duplicate_warns_first_and_can_be_declared_different(campaign, gm_client, url):
    first = make_entity(campaign, "Mirelle")
    typed = {"name": "Mirele", "kind": "character", "description": "Her cousin."}

    warned = gm_client.post(url("entity-new"), typed).text
    assert "may be a duplicate" in warned and "Her cousin." in warned
    assert names(campaign) == ["Mirelle"]

    gm_client.post(url("entity-new"), typed | {"anyway": "yes"})
    [pair] = likely_duplicates(gm_viewpoint(campaign))
    gm_client.post(url("entity-distinguish", pair.second.id), {"other": first.pk})
    assert likely_duplicates(gm_viewpoint(campaign)) == []


def test_a_second_tab_is_warned_before_it_overwrites(campaign, gm_client, url):
    ada = make_entity(campaign, "Ada", description="A rower.").pk
    path = url("entity-edit", ada)
    typed = {"name": "Ada", "kind": "character", "description": "A diver."}
    opened = gm_client.get(path).context["form"]["seen"].value()
    set_description(campaign, ada, "A sailor.")

    warned = gm_client.post(path, typed | {"seen": opened})
    assert "A sailor." in warned.text and "A diver." in warned.text
    assert current_fact(campaign, ada, "description").value == "A sailor."

    gm_client.post(path, typed | {"seen": warned.context["form"]["seen"].value()})
    assert current_fact(campaign, ada, "description").value == "A diver."


def test_a_portrait_reaches_a_player_only_once_revealed(campaign, gm_client, player_client, url):
    picture = io.BytesIO()
    PIL.Image.new("RGB", (4, 4)).save(picture, "PNG")

    def create(data):
        portrait = SimpleUploadedFile("ada.png", data)
        return gm_client.post(
            url("entity-new"), {"name": "Ada", "kind": "item", "portrait": portrait}
        )

    assert "not a whole PNG" in create(b"words").text and names(campaign) == []
    page = create(picture.getvalue()).url
    [ada] = directory_of(gm_viewpoint(campaign))
    fact = current_fact(campaign, ada.id, "portrait")
    image = image_url_in(fact.value)
    reveal(campaign, ada.shard_ids)
    card = f"{url('ask')}?q=Ada"
    assert image in gm_client.get(card).text and image not in player_client.get(card).text
    assert image not in player_client.get(page).text and player_client.get(image).status_code == 404

    reveal(campaign, [fact.pk])
    assert image in player_client.get(page).text and player_client.get(image).status_code == 200


@pytest.mark.parametrize("kind", ["alias", "description", "secret", "state", "field", "log_entry"])
def test_old_text_is_in_no_search_page_or_mirror_file(
    campaign, gm_client, url, settings, tmp_path, kind
):
    local = {"BACKEND": settings.STORAGES["default"]["BACKEND"]}
    local["OPTIONS"] = {"location": tmp_path, "allow_overwrite": True}
    settings.STORAGES = settings.STORAGES | {"default": local}
    ada, twin = make_entity(campaign, "Ada").pk, make_entity(campaign, "Bram").pk
    label = "Pet" if kind == "field" else ""
    fact, _ = (
        add_fact(campaign, NewFact(entity_id=pk, kind=kind, value="Quillon", label=label))
        for pk in (ada, twin)
    )
    merge_entities(campaign, twin, ada)

    def holders(word):
        finish_jobs(campaign)
        pages = [url("entity", ada), url("entity-card", ada), url("wiki"), url("timeline")]
        places = {
            "search": found_texts(campaign, word),
            "page": [gm_client.get(path).text for path in pages],
            "mirror": [file.read_text() for file in tmp_path.rglob("*.json")],
        }
        return {place for place, texts in places.items() if word in "".join(texts)}

    assert holders("Quillon") == {"search", "page", "mirror"}
    gm_client.post(url("fact-edit", fact.pk), {"value": "Zarrow", "label": label})
    assert (holders("Quillon"), holders("Zarrow")) == (set(), {"search", "page", "mirror"})
    gm_client.post(url("fact-delete", fact.pk))
    assert holders("Zarrow") == set()


def test_correcting_a_log_entry_keeps_its_scene(campaign, gm_client, url):
    draft = NewFact(entity_id=make_entity(campaign, "Ada").pk, kind="log_entry", value="Rowed.")
    draft.moment = moment_at(2, 5)
    fact = add_fact(campaign, draft)

    gm_client.post(url("fact-edit", fact.pk), {"value": "Swam.", "session": 2})

    corrected = current_fact(campaign, fact.entity_id, "log_entry")
    assert (corrected.value, corrected.shard.moment) == ("Swam.", moment_at(2, 5))


def test_a_stale_option_is_not_taken_for_what_was_typed(campaign, gm_client, url):
    ada, bram, _ = (make_entity(campaign, name).pk for name in ("Ada", "Bram", "Brand"))
    ahead = {"wording": "owned_by", "entity": bram, "options_for": "Bra"}

    assert "choose one" in gm_client.post(url("entity-relate", ada), ahead | {"q": "Bran"}).text
    gm_client.post(url("entity-relate", ada), ahead | {"q": "Brand"})

    assert found_texts(campaign, "owns") == ["Brand owns Ada."]


def test_deleting_a_type_in_use_asks_and_offers_to_move(campaign, gm_client, url):
    haunts, rules = create_type(campaign, name="haunts"), TypeBook(campaign).resolve("rules")[0]
    relate(campaign, make_entity(campaign, "Ada").pk, "haunts", make_entity(campaign, "Bram").pk)
    path = url("type-delete", haunts.pk)

    assert "1 relationship uses this type" in gm_client.get(path).text
    assert gm_client.post(path).status_code == 409
    assert gm_client.post(path, {"uses": "move", "into": ""}).status_code == 400
    gm_client.post(path, {"uses": "move", "into": f"{rules.pk}-turned"})

    assert found_texts(campaign, "rules") == ["Bram rules Ada."]
