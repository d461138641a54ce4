import pytest

from shards.readers.markdown import split_secrets
from tests.transfer.formats.exports import VAULT, notes_in
from transfer.formats.bundle import Note
from transfer.formats.sessions import number_sessions, session_number_in, split_session


@pytest.mark.parametrize(
    ("title", "number"),
    [
        ("Session 12 - The Mill", 12),
        ("2031-03-09 session #0", 0),
        ("Séance 3", 3),
        ("007 Ferry", 7),
        ("show-C2E014", 14),
        ("2031-03-09 The 3 Hags", None),
        ("09.03.2031", None),
        ("Session on 2031-03-09", None),
    ],
)
def test_a_number_is_read_from_a_title_but_never_from_a_date(title, number):
    assert session_number_in(title) == number


def test_unnumbered_sessions_go_by_date_and_known_ones_keep_their_numbers():
    days = {"c": "2031-01-01", "a": "2031-02-01", "a prep": "2031-02-01", "b": "2031-03-01"}
    notes = [Note(key, key, "", date=day) for key, day in days.items()]

    assert number_sessions(notes, {}, 0) == {"c": 1, "a": 2, "a prep": 2, "b": 3}
    assert number_sessions(notes, {"a": 7}, 0) == {"c": 1, "a": 7, "a prep": 7, "b": 8}


def test_headings_part_what_was_planned_from_what_happened():
    note = notes_in(VAULT)["Session 1"]

    parts = split_session(note, {})

    assert "bog hag" in parts["setup"]
    assert "mule" in parts["play"]
    assert "crossed" in parts["wrap_up"]
    assert "bog hag" in split_session(note, {"potential scenes": "play"})["play"]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("## The ferry\nbrawl", "play"),
        ("## Strong start\nRain.\n## The ferry\nbrawl", "setup"),
        ("## The ferry\nbrawl\n### What happened\nThey fled.", "setup"),
    ],
)
def test_an_unknown_heading_is_a_plan_only_among_plans(text, part):
    assert "brawl" in split_session(Note("a", "a", text), {})[part]


@pytest.mark.parametrize(
    "text",
    [
        "## Prep\nx\n## Secrets\n### What happened\nheir",
        "## Prep\n%%\n## Summary\nheir\n%%",
        "## Prep\n:::secret\n## Summary\nheir\n:::",
        "---\npublish: false\n---\n## Prep\nheir\n## Summary\nheir",
    ],
)
def test_parting_a_session_opens_no_secret(text):
    parts = split_session(notes_in({"Session 1.md": text})["Session 1"], {}).values()

    assert any("heir" in part for part in parts)
    assert not any("heir" in split_secrets(part)[0] for part in parts)


def test_one_file_with_a_heading_for_each_session_is_split():
    notes = notes_in({"Diary.md": "Our tale.\n## Session 1: Ferry\nWet.\n## Session 2\nDry."})

    assert [(n.session, n.text) for n in notes.values()] == [
        (None, "Our tale."),
        (1, "Wet."),
        (2, "Dry."),
    ]


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("## Vorbereitung\nRegen.\n## Was geschah\nbrawl", "play"),
        ("## Prep\nRain.\n## What actually happened tonight\nbrawl", "play"),
        ("## Prep\nRain.\n## Recap\nbrawl", "wrap_up"),
        ("## Recap\nbrawl\n## Prep\nRain.", "setup"),
        ("We fled.\n## Ideas for next time\nbrawl", "setup"),
        ("Wir flohen.\n## Nächstes Mal\nbrawl", "setup"),
        ("## The ferry\nWe fled.\n### Next session\nbrawl", "setup"),
        ("## The ferry\nbrawl\n### Next session\nRain.", "play"),
        ("# The Mill\nWe fled.\n## Ideas\nbrawl", "setup"),
        ("# The Mill\nbrawl\n## Ideas\nRain.", "play"),
        ("# Prep for Friday\n## The ferry\nbrawl", "setup"),
    ],
)
def test_plans_and_play_are_told_apart_however_they_are_headed(text, part):
    assert "brawl" in split_session(Note("a", "a", text), {})[part]


def test_a_log_under_one_title_is_still_a_note_for_each_session():
    log = "# Our tale\n## Session 1\nRain.\n## Session 2\nSnow."

    notes = notes_in({"Log.md": log})

    assert [notes[f"Session {number}"].session for number in (1, 2)] == [1, 2]


def test_a_log_is_split_though_a_session_has_parts_or_comes_twice():
    log = (
        "## Session 1 Recap\nRain.\n### Prep for next session\nA troll.\n### Events\nMud.\n"
        "## Session 2 Recap\nSnow.\n## Session 2 Recap\nIce.\n## Session 3 Recap\n## Events\nSun."
    )

    notes = {note.session: note.text for note in notes_in({"Diary.md": log}).values()}

    assert list(notes) == [1, 2, 3]
    assert "troll" in notes[1] and "Mud" in notes[1] and "Ice" in notes[2] and "Sun" in notes[3]


@pytest.mark.parametrize("title", ["Session 4 Plans", "Session 4 prep"])
def test_all_of_a_note_that_is_titled_as_plans_is_setup(title):
    text = "## Log\nDay 9.\n## Strong start\nA troll.\n## Scenes\nA ford.\n## Loot\nA ring."
    [note] = notes_in({f"{title}.md": text}).values()

    assert list(split_session(note, {})) == ["setup"]
