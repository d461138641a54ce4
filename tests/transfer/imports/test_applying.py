import io
import json
from functools import partial

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.images import image_url_in
from campaigns.lifecycle import create_campaign
from campaigns.limits import checked_text
from campaigns.models import Session, Source
from knowledge.facts import NewFact, add_fact, facts_for_review
from knowledge.models import Entity
from shards.sources import update_source
from tests.making import make_entity, make_source
from tests.transfer.formats import exports
from tests.transfer.formats.exports import VAULT, zipped
from tests.transfer.imports.campaign_state import (
    canon,
    canon_text,
    entities,
    import_with,
    note,
    report_of,
)
from transfer.formats import archive


def test_a_vault_arrives_with_its_structure(api, campaign):
    resource = api.upload("vault.zip", zipped(VAULT), approve=True)

    assert resource["status"] == "ready"
    assert resource["warnings"] == ["Skipped Templates/NPC.md: It is a template."]
    found = entities(campaign)
    assert {name: known.kind for name, known in found.items()} == {
        "Mira Voss": "character",
        "Tam Reed": "character",
        "Saltmere": "location",
        "Lantern Guild": "faction",
        "Old Brannoc": "other",
    }
    assert list(found["Mira Voss"].aliases) == ["The Heron"]
    assert set(canon(campaign).values()) >= {
        "Mira Voss is alive.",
        "Mira Voss is a member of Lantern Guild.",
        "Mira Voss is allied with Tam Reed.",
        "Tam Reed is located at Saltmere.",
    }
    assert note(campaign, "Grappling").standing == "reference"
    assert canon(campaign, "party") == {}


def test_session_notes_become_sessions_with_plans_apart_from_what_happened(campaign, gm):
    import_with(campaign, gm, VAULT, approve=True)

    parts = Source.objects.of(campaign).exclude(session=None)
    assert {(s.session.number, s.kind, s.standing) for s in parts} == {
        (1, "session_setup", "planned"),
        (1, "session_play", "happened"),
        (1, "session_wrap_up", "happened"),
        (2, "session_play", "happened"),
    }
    assert str(Session.objects.of(campaign).get(number=1).date) == "2031-03-09"


def test_an_unknown_relationship_type_waits_in_triage_and_creates_no_type(api):
    api.upload("vault.zip", zipped(VAULT), approve=True)

    waiting = [s for group in api.get("/triage")["groups"] for s in group["suggestions"]]
    assert "has_mentor" in json.dumps(waiting)
    assert len(api.get("/relationship-types")["types"]) == 14


def test_nothing_is_canon_before_approval_and_one_id_decides_it_all(api, campaign):
    resource = api.upload("vault.zip", zipped(VAULT))

    assert (canon(campaign), entities(campaign)) == ({}, {})
    staged = api.get("/autorag/staged", resourceId=resource["id"])["total"]
    assert api.post("/autorag/approve", resourceId=resource["id"])["approvedCount"] == staged
    assert len(canon(campaign)) == staged
    assert "Mira Voss" in entities(campaign)


def test_a_rejected_import_stays_rejected_when_it_comes_again(api, campaign):
    resource = api.upload("vault.zip", zipped(VAULT))
    api.post("/autorag/reject", resourceId=resource["id"], reason="Not mine")
    api.delete(f"/resources/{resource['id']}")

    api.upload("vault.zip", zipped(VAULT), approve=True)

    assert canon(campaign) == {}


def test_saving_a_note_approves_nothing_until_it_has_been_reviewed(api, campaign, gm):
    resource = api.upload("vault.zip", zipped(VAULT))

    update_source(note(campaign, "Grappling"), user=gm, text="Roll Strength to grapple.")
    assert canon(campaign) == {}

    api.post("/autorag/approve", resourceId=resource["id"])
    update_source(note(campaign, "Grappling"), user=gm, text="Roll.\n\n## Pins\nPins are new.")
    assert "Pins are new." in canon_text(campaign)


def test_the_previews_choices_are_followed(campaign, gm):
    import_with(
        campaign,
        gm,
        VAULT,
        approve=True,
        left_out=["Rules"],
        kinds={"Factions": "note"},
        standings={"Places": "planned"},
        sessions={"Sessions/Session 2.md": 7},
        parts={"log": "setup"},
        labels={"mentor": "reports_to", "status": ":ignore"},
    )

    text = canon_text(campaign)
    assert "grapple" not in text
    assert "Mira Voss reports to Old Brannoc." in text
    assert "Mira Voss is alive." not in text
    assert not Entity.unfiltered.filter(note=note(campaign, "Lantern Guild"))
    assert note(campaign, "Saltmere").standing == "planned"
    assert note(campaign, "Session 2").session.number == 7
    assert "mule" in note(campaign, "Session 1", kind="session_setup").text


@pytest.mark.parametrize(
    ("files", "name", "shown", "hidden"),
    [
        (VAULT, "v.zip", "ferries people", ["drowned", "enemy", "changeling", "Heron", "rye"]),
        (exports.KANKA, "k.zip", "Heron", ["spy", "Nine", "Orlo", "lich", "90 gp", "Fire"]),
        (exports.JOURNAL, "j.json", "She limps", ["heir", "assassin"]),
    ],
    ids=["vault", "kanka", "foundry"],
)
def test_revealing_what_is_public_shows_no_secret(campaign, gm, files, name, shown, hidden):
    import_with(campaign, gm, files, name, approve=True, reveal_public=True)

    assert shown in canon_text(campaign, "party")
    for word in hidden:
        assert word in canon_text(campaign)
        assert word not in canon_text(campaign, "party")


def test_a_transcript_joins_its_session_and_every_passage_names_a_speaker(api, campaign):
    advert = "Ana: Our sponsor sells dice, so use the code at checkout.\n"
    play = "".join(f"Ben: I search room {n} for the ledger.\nAna: It is bare.\n" for n in range(90))

    resource = api.upload("Session 3.txt", advert + play)

    shards = api.get("/autorag/staged", resourceId=resource["id"])["shards"]
    assert len(shards) > 3
    assert all(shard["text"].startswith(("**Ana:**", "**Ben:**")) for shard in shards)
    assert ["advert" in shard["metadata"]["flags"] for shard in shards[:2]] == [True, False]
    assert note(campaign, "Transcript: Session 3").session.number == 3


@pytest.mark.parametrize(
    ("name", "data"),
    [("vault.zip", zipped(VAULT)), ("card.png", exports.picture(exports.CARD))],
    ids=["vault", "card"],
)
def test_a_notes_picture_becomes_its_portrait(api, gm_client, campaign, name, data):
    resource = api.upload(name, data, approve=True)

    assert not any(".png" in warning for warning in resource["warnings"]), resource
    portrait = facts_for_review(campaign).get(kind="portrait")
    picture = b"".join(gm_client.get(image_url_in(portrait.value)))
    assert picture.startswith(b"\x89PNG")
    assert b"chara" not in picture
    assert "import:" not in canon_text(campaign)


def test_a_switched_off_lorebook_entry_waits_even_among_ones_own_notes(api, campaign):
    api.upload("book.json", json.dumps(exports.LOREBOOK), approve=True)

    assert set(entities(campaign)) == {"Saltmere"}


def test_a_name_that_the_campaign_has_is_not_created_twice(api, campaign):
    make_entity(campaign, "Zoë Marsh", description="My own words.")

    api.upload("people.csv", exports.PEOPLE, approve=True)

    zoe = api.get(f"/entities/{entities(campaign)['Zoë Marsh'].id}")
    assert zoe["description"] == "My own words."
    assert zoe["aliases"] == ["Zo", "The Keeper"]


def test_documents_in_a_zip_are_read_and_a_bad_one_stops_nothing(api, campaign):
    files = {"Tides.html": "<html><p>The tide turns at dusk.</p></html>", "Bad.pdf": "%PDF-1.4 no"}

    resource = api.upload("pile.zip", zipped(VAULT | files), approve=True)

    assert "The tide turns at dusk." in canon_text(campaign)
    assert any(warning.startswith("Skipped Bad.pdf") for warning in resource["warnings"])


def test_a_note_that_is_refused_stops_no_other(campaign, gm, monkeypatch):
    monkeypatch.setattr("shards.sources.checked_text", partial(checked_text, limit=20))
    files = {"Long.md": "It goes on and on and on.", "Mill.md": "It creaks."}

    report = report_of(import_with(campaign, gm, files, approve=True))

    assert (report.added, report.skipped[0].path) == (1, "Long.md")
    assert canon_text(campaign) == "It creaks."


def test_more_notes_take_no_more_queries_within_a_batch(gm):
    def queries_for(count):
        campaign = create_campaign(gm, name=f"{count} notes")
        files = {f"NPCs/N{n}.md": f"Tall.\n\nage:: 4\nally:: [[N{n + 1}]]" for n in range(count)}
        with CaptureQueriesContext(connection) as queries:
            import_with(campaign, gm, files, approve=True)
        # Progress is written by the clock.
        return sum('SET "done"' not in query["sql"] for query in queries)

    assert queries_for(40) == queries_for(4)


def test_removing_an_import_leaves_only_what_the_gm_made(api, campaign):
    resource = api.upload("vault.zip", zipped(VAULT), approve=True)
    make_source(campaign, "My log.", kind="session_play", session=2)
    tam = entities(campaign)["Tam Reed"]
    add_fact(campaign, NewFact(entity_id=tam.id, kind="log_entry", value="Fled north."))

    api.delete(f"/resources/{resource['id']}")

    assert set(canon(campaign).values()) == {"My log.", "Tam Reed", "Fled north."}
    assert Entity.unfiltered.count() == 1
    assert [session.number for session in Session.objects.of(campaign)] == [2]


def test_an_archive_past_a_limit_is_refused_at_once(api, monkeypatch):
    monkeypatch.setattr(archive, "MAX_ENTRIES", 3)
    file = SimpleUploadedFile("vault.zip", zipped(VAULT))

    response = api.client.post(f"{api.base}/resources", {"file": file})

    assert response.status_code == 413
    assert api.get("/resources")["total"] == 0


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"../a.md": "A."}), "climbs out"),
        (zipped(VAULT)[:400], "damaged"),
        ("{}", "none of"),
    ],
    ids=["climbing", "cut short", "unknown json"],
)
def test_a_file_that_cannot_be_imported_fails_with_its_cause(api, data, cause):
    resource = api.upload("notes", data)

    assert resource["status"] == "failed"
    assert cause in resource["error"]


def test_the_command_imports_a_folder_and_goes_on_past_a_bad_file(campaign, tmp_path):
    for path, content in VAULT.items():
        (tmp_path / "vault" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / path).write_bytes(exports.as_bytes(content))
    (tmp_path / "bad.json").write_text('{"entries": ')
    arguments = [campaign.name, tmp_path / "bad.json", tmp_path / "vault", "--user=gm", "--approve"]

    with pytest.raises(CommandError, match=r"bad\.json: This JSON is damaged"):
        call_command("import_files", *arguments, stdout=(printed := io.StringIO()))

    assert "7 new notes" in printed.getvalue()
    assert "Mira Voss" in entities(campaign)


@pytest.mark.parametrize(
    ("name", "title", "is_session"),
    [
        ("2024-03-01.md", "", True),
        ("Session 2024-03-01.md", "", True),
        ("2024-03-01-the-ford.md", "# Session on 2024-03-01: The ford\n", True),
        ("2024-03-01 house rules.md", "", False),
        ("Tips.md", "# Session tips\n", False),
    ],
)
def test_a_lone_file_named_by_its_date_becomes_the_next_session(
    api, campaign, name, title, is_session
):
    api.upload(name, f"{title}## What happened\nA ford.".encode(), approve=True)

    parts = Source.objects.of(campaign).filter(kind="session_play")
    dated = [(part.session.number, str(part.session.date)) for part in parts]
    assert dated == [(1, "2024-03-01")] * is_session


def test_a_lone_file_named_for_a_session_becomes_that_session(api, campaign):
    api.upload("session-04.md", b"## Prep\nA troll.\n## What happened\nA ford.", approve=True)

    parts = Source.objects.of(campaign).filter(session__number=4).values_list("kind", "standing")
    assert set(parts) == {("session_setup", "planned"), ("session_play", "happened")}
