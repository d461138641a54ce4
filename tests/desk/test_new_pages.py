import pytest
from django.urls import reverse

from campaigns.sources import written_sources
from campaigns.viewpoints import gm_viewpoint
from knowledge.desk.new_pages import Selection
from knowledge.directory import directory_of
from shards.readers.markdown import split_secrets


@pytest.fixture
def make(gm_client, campaign):
    address = reverse("editor-page", args=[campaign.pk])
    return lambda **fields: gm_client.post(address, fields, headers={"Accept": "application/json"})


def test_a_name_gets_one_page_however_often_it_is_asked_for(make, campaign):
    links = [make(words="the mill", title="Old Mill", kind="location").json()["link"] for _ in "12"]

    assert links == ["[[Old Mill|the mill]]"] * 2
    assert [(it.name, it.kind) for it in directory_of(gm_viewpoint(campaign))] == [
        ("Old Mill", "location")
    ]


def test_longer_text_moves_to_the_page_and_never_onto_one_that_exists(make, campaign):
    fields = {"words": "It turns at dusk.\r\n\r\nNobody rows.", "title": "Tides", "kind": "note"}

    assert make(**fields).json()["link"] == "[[Tides]]"
    assert make(**fields).status_code == 409
    assert [it.text for it in written_sources(campaign)] == ["It turns at dusk.\n\nNobody rows."]


@pytest.mark.parametrize("fields", [{"title": " "}, {"title": "a]]b"}, {"kind": "chapter"}])
def test_a_bad_title_or_kind_is_refused(make, fields):
    assert make(**{"words": "Odo", "title": "Odo", "kind": "note"} | fields).status_code == 400


@pytest.mark.parametrize(
    "parts",
    [
        ("Open. %%", "Odo is the heir.", "%%"),
        ("## Secrets\n\n", "Odo is the heir.", ""),
        ("> [!secret]\n> ", "Odo is the heir.", ""),
        ("", "Open. %%Odo is the heir.%%", ""),
        ("", "Open.\n\nOdo is the heir.", " #secret"),
    ],
)
def test_a_secret_that_is_moved_stays_secret(parts):
    open_text, secret = split_secrets(Selection(*parts).moved_text)

    assert "heir" in secret and "heir" not in open_text


def test_a_title_is_offered_from_a_name_or_an_open_heading():
    words = ["**Old Mill**", "## Tides\n\nThey turn.", "%%Odo%%", "It turns."]

    assert [Selection("", it, "").likely_title for it in words] == ["Old Mill", "Tides", "", ""]
