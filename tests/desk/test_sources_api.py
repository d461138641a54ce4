import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.sources import WRITTEN_KINDS
from tests.api import Api
from tests.desk.pictures import picture


@pytest.mark.parametrize("kind", WRITTEN_KINDS)
def test_each_kind_is_canon_at_once_and_follows_its_source(api, kind):
    made = api.post("/sources", kind=kind, title="Tides", text="The ferryman owes a goose.")
    [found] = api.search("ferryman")
    assert found["metadata"]["sourceId"] == made["id"]
    assert "/context/approved/" in found["metadata"]["path"]
    api.patch(f"/sources/{made['id']}", text="The ferryman owes a heron.")
    assert [r["text"] for r in api.search("ferryman")] == ["The ferryman owes a heron."]
    api.delete(f"/sources/{made['id']}")
    assert api.search("ferryman") == []
    api.get(f"/sources/{made['id']}", status=404)


def test_naming_a_session_creates_it(api):
    assert api.post("/sources", kind="session_play", title="Play", session=4)["session"] == 4
    api.patch("/sessions/4", title="The wreck", date="2026-03-01")
    api.patch("/sessions/4", worldDate="3rd of Thaw")
    [session] = api.get("/sessions")["sessions"]
    assert (session["title"], session["date"]) == ("The wreck", "2026-03-01")
    assert session["worldDate"] == "3rd of Thaw"
    assert api.post("/sessions/4/log", text="It sank.")["text"] == "It sank."
    assert [api.get("/sources", session=n)["total"] for n in (3, 4)] == [0, 1]


def test_an_edit_of_an_older_version_is_refused(api):
    path = f"/sources/{api.post('/sources', kind='note', title='A', text='One.')['id']}"
    api.patch(path, text="Two.", basedOn=1)
    api.patch(path, text="Three.", basedOn=1, status=409)
    assert api.get(path)["text"] == "Two."


def test_a_notes_standing_follows_its_type_unless_it_was_chosen(api):
    path = f"/sources/{api.post('/sources', kind='note', title='A')['id']}"
    assert api.patch(path, noteType="plot_hook")["standing"] == "planned"
    api.patch(path, standing="happened")
    assert api.patch(path, noteType="decision")["standing"] == "happened"


def test_chapters_can_be_reordered(api):
    ids = [api.post("/sources", kind="chapter", title=title)["id"] for title in "ABC"]
    assert api.patch(f"/sources/{ids[2]}", position=1)["position"] == 1
    assert [s["title"] for s in api.get("/sources", kind="chapter")["sources"]] == list("CAB")


@pytest.mark.parametrize(
    ("wrong", "status", "cause"),
    [
        ({"kind": "resource"}, 400, "kind"),
        ({"title": " "}, 400, "title"),
        ({"noteType": "rumour"}, 400, "type"),
        ({"kind": "chapter", "noteType": "decision"}, 400, "note"),
        ({"session": -1}, 400, "session"),
        ({"text": "a" * 2_000_001}, 413, "2,000,000"),
    ],
)
def test_bad_input_is_named_and_saves_nothing(api, wrong, status, cause):
    assert cause in api.post("/sources", status, **{"kind": "note", "title": "A"} | wrong)["error"]
    assert api.get("/sources")["total"] == 0


def test_an_image_is_uploaded_with_its_caption(api):
    body = {"file": SimpleUploadedFile("map.png", picture()), "caption": "The bay"}
    sent = api.client.post(f"{api.base}/images", body).json()
    assert sent["markdown"] == f"![The bay]({sent['url']})"


@pytest.mark.parametrize("path", ["/sources", "/sessions", "/state"])
def test_a_player_is_refused(campaign, player, path):
    Api(player, campaign).get(path, status=403)
