"""What would make a poor card is left out, folded away or read as what it is."""

import pytest

from enrichment.findings import Named, OpenHook
from enrichment.ranking import FAINT, score
from tests.enrichment.briefings import briefing
from tests.enrichment.test_rules import KNOWN, found


def shown(agent, text, known=KNOWN):
    cast = briefing(text, known).cast
    return [it for it in found(agent, text, known) if score(it, cast) >= FAINT]


def kinds(findings):
    return {it.subject.name: it.subject.kind for it in findings}


def test_a_link_to_a_numbered_part_of_the_notes_is_no_page():
    text = "Back to [[Session 11]], on to [[Chapter 3 - Dunwick]].\n\nWe met [[Agent 47]]."

    assert set(kinds(found("entity", text))) == {"Agent 47"}


def test_a_link_to_an_index_means_its_folder():
    text = "We rode from [[Towns/Kest/index|Kest]] to [[Towns/Dunwick/index|Dunwick]]. [[index]]"

    assert kinds(found("entity", text)) == {"Dunwick": "location"}


@pytest.mark.parametrize(
    "text",
    [
        "We captured him and stole the royal seal from the vault in Kest.",
        "We killed one of them and stole the royal seal from the vault in Kest.",
        "Bram saw him steal the royal seal from the vault in Kest.",
    ],
)
def test_an_entry_that_does_not_say_whom_it_means_is_folded(text):
    assert found("log_entry", text)
    assert not shown("log_entry", text)


def test_a_pronoun_for_someone_in_the_same_entry_does_not_fold_it():
    assert shown("log_entry", "We captured Bram and took him to the prison in Kest.")


def test_an_entry_much_like_an_earlier_one_is_folded():
    first = "Bram stole the royal seal from the vault in Kest."
    text = f"{first}\n\nBram stole the royal seal from the vault."

    assert len(found("log_entry", text)) == 2
    assert [it.text for it in shown("log_entry", text)] == [first]


@pytest.mark.parametrize(
    "text",
    [
        "Nobody remembered that Bram was there.",
        "Bram was here.",
        "Bram was oddly honest.",
        "Bram was bitter and eager to go home.",
        "Bram: Bribed the guard, lied about it, and fled",
        "Bram: Proud of his daughter's singing, thanked us, and poured the wine",
    ],
)
def test_a_mood_or_a_list_of_deeds_is_no_description(text):
    assert not found("description", text)


@pytest.mark.parametrize("text", ["Bram was blind.", "Bram: retired soldier, hired us, paid well"])
def test_a_trait_or_a_trade_still_is_one(text):
    assert found("description", text)


def test_a_label_that_is_an_ordinary_noun_or_another_kind_of_thing_is_folded():
    known = [*KNOWN, Named("Crown of Embers", "item", id=8), Named("Robin Ash", "character", id=9)]
    text = "[[Robin Ash|Robin]] hid the [[Crown of Embers|crown]] at [[Ilse Varn|Varn Manor]]."

    assert set(kinds(found("entity", text, known))) == {"Robin", "Crown", "Varn Manor"}
    assert set(kinds(shown("entity", text, known))) == {"Robin"}


@pytest.mark.parametrize(
    "text",
    ["Bram used *Phantom Porter* to rob the mint.", "Bram cast Velkor's Lash on the king."],
)
def test_a_spell_is_no_character_and_nobody_owns_it(text):
    assert not shown("entity", text)
    assert not found("relationship", text)
    assert not any(it.others for it in found("log_entry", text))


def test_someone_who_is_cast_into_a_pit_is_no_spell():
    assert kinds(shown("entity", "They cast Yorrin Thrupp into the pit.")) == {
        "Yorrin Thrupp": "character"
    }


@pytest.mark.parametrize("name", ["Thrupp Household", "Thrupp Family"])
def test_a_household_is_a_group(name):
    assert kinds(found("entity", f"[[NPCs/{name}]] thanked Bram.")) == {name: "faction"}


@pytest.mark.parametrize(
    ("text", "is_dead"),
    [
        ("- **Bram:** Found dead, poisoned", True),
        ("Bram - found dead in the cellar", True),
        ("- Bram\n  - Found dead, poisoned", True),
        ("Bram: Found dead rats in the cellar", False),
        ("Bram: Played dead, then ran", False),
        ("Bram: Found asleep, drunk", False),
    ],
)
def test_found_dead_under_a_name_is_a_death(text, is_dead):
    dead = [it.subject.name for it in found("log_entry", text) if it.status == "dead"]

    assert dead == ["Bram"] * is_dead


def hooks(heading, **options):
    text = f"We rested.\n\n## {heading}\n\n- Bram's debt to the Ashen Hand\n- The bell: its maker"
    return [it.text for it in found("log_entry", text, **options) if it.opens_hook]


@pytest.mark.parametrize("heading", ["Loose ends", "Unanswered questions", "Leads and mysteries"])
def test_what_is_listed_as_still_open_is_a_plot_hook(heading):
    assert hooks(heading) == ["Bram's debt to the Ashen Hand.", "The bell: its maker."]


@pytest.mark.parametrize("heading", ["Loot", "Resolved threads", "The mystery of the mill"])
def test_other_lists_hold_no_hooks(heading):
    assert not hooks(heading)


def test_a_lead_that_is_a_hook_already_is_not_offered_again():
    known = [OpenHook(1, "Bram's debt to the Ashen Hand")]

    assert hooks("Loose ends", hooks=known) == ["The bell: its maker."]
