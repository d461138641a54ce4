"""When the GM changes the words that a fact was read from, triage offers to correct the fact."""

import pytest

from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from enrichment.corrections.wording import Change
from knowledge.entities import current_fact
from knowledge.facts import edit_fact
from knowledge.models import Fact
from shards.models import Flag
from tests.api import Api
from tests.making import make_entity, reveal
from tests.scenes.reading import shard_saying
from tests.transfer.backup.comparing import backup_of
from transfer.backup.restoring import restore_campaign

KINDS = ("entity", "relationship", "description", "log_entry")
STOLE = "Ilse stole the silver dagger from the chapel."
CHANGES = [
    (STOLE, "silver dagger", "cursed crown"),
    (STOLE, "chapel", "old lighthouse"),
    (STOLE, "stole", "bought"),
    (STOLE, "stole", "never stole"),
    (STOLE, "silver ", ""),
    (STOLE, "silver", "tarnished silver"),
    ("Ilse stole 200 gold from Odo.", "200", "2,000"),
    ("Ilse killed three guards at the gate.", "three", "five"),
    ("Ilse killed Odo in the cellar.", "Odo", "Marta"),
    ("Ilse burned the granary in Kest.", "Kest", "Vell"),
    ("Ilse murdered the abbot before dawn.", "before", "after"),
    ("Ilse fears deep water.", "deep water", "open fire"),
    ("Ilse fears deep water.", "fears", "does not fear"),
]


@pytest.fixture(autouse=True)
def people(campaign):
    make_entity(campaign, "Kest", "location")
    return {name: make_entity(campaign, name).pk for name in ("Ilse", "Odo", "Marta")}


@pytest.fixture
def cards(waiting):
    return lambda: [it for kind in KINDS for it in waiting(kind)]


@pytest.fixture
def told(api, write, cards):
    """Write a wrap-up, and accept all that it suggests for the party."""

    def told(text):
        source = write(text, session=1)
        api.post("/triage/accept", ids=[it["id"] for it in cards()], datasets=["main"])
        return source

    return told


def said(viewpoint):
    facts = Fact.objects.canon(viewpoint).exclude(kind__in=["name", "alias"])
    return sorted(fact.shard.text for fact in facts)


def corrections(cards):
    return [it for it in cards() if it.get("corrects")]


@pytest.mark.parametrize(("sentence", "old", "new"), CHANGES)
def test_a_changed_sentence_corrects_its_fact_for_all_who_know_it_until_undone(
    api, campaign, write, told, cards, sentence, old, new
):
    source, now = told(f"It rained. {sentence} The bell rang."), sentence.replace(old, new)

    write(source.text.replace(sentence, now), source)

    (card,) = [it for it in cards() if it["kind"] != "entity"]
    assert (card["replaces"], card["text"]) == (sentence, now)
    assert said(party_viewpoint(campaign)) == [sentence]
    decided = api.post(f"/suggestions/{card['id']}/accept")
    assert said(party_viewpoint(campaign)) == said(gm_viewpoint(campaign)) == [now]
    api.post("/triage/undo", batch=decided["batch"])
    assert said(party_viewpoint(campaign)) == [sentence]
    assert corrections(cards) == [card]


@pytest.mark.parametrize(
    ("fact", "old", "new", "expected"),
    [
        ("Ilse stole the bell.", "She stole the bell, and fled.", "She sold the bell, and fled.",
         "Ilse sold the bell."),
        ("Ilse stole the bell.", "She stole the bell.", "She never stole the bell.",
         "Ilse never stole the bell."),
        ("A smuggler.", "We met Ilse, a smuggler.", "We met Ilse, an archer.", "An archer."),
        ("The bell was stolen by Ilse.", "Ilse took a bell.", "Ilse took a lamp.",
         "The lamp was stolen by Ilse."),
        ("Ilse took a key.", "Ilse took a key and Odo took a map.",
         "Ilse took a key and Odo burned a map.", None),
        ("Ilse stole the bell.", "Ilse stole the bell; it rained.",
         "Ilse stole the bell; it did not rain.", None),
        ("Ilse stole the bell.", "Ilse stole the bell.", "Ilse stole the **Bell**!", None),
        ("Ilse took the dagger.", "Ilse took the silver dagger.", "Ilse took the cursed crown.",
         "Ilse took the cursed crown."),
        ("Ilse robbed the church.", "Ilse took the chapel's bell.", "Ilse rang the chapel's bell.",
         "Ilse rang the chapel's bell."),
        ("Ilse robbed the church.", "Ilse recieved loot.", "Ilse received loot.", None),
        ("Tall. Fears deep water. Rich.", "Ilse fears deep water.", "Ilse fears deep caves.",
         "Fears deep caves."),
        ("Ilse stahl den Dolch.", "Sie stahl den Dolch.", "Sie stahl den Ring.",
         "Ilse stahl den Ring."),
        ("伊尔莎偷了匕首。", "昨夜伊尔莎偷了匕首。", "昨夜伊尔莎偷了王冠。", "伊尔莎偷了王冠。"),
    ],
)  # fmt: skip
def test_a_fact_in_other_words_gets_the_same_change_or_else_the_new_sentence(
    fact, old, new, expected
):
    correction = Change(old, new).correction_of(fact, ["Ilse"])

    assert (correction and correction.text) == expected


def test_what_a_model_read_is_corrected_once(api, campaign, model, write, told, cards):
    def reads(quote, entry):
        model.finds = {"events": [{"entity": "Ilse", "quote": quote, "event": entry}]}

    reads(STOLE, "Ilse took the chapel's silver dagger.")
    source, now = told(STOLE), STOLE.replace("silver dagger", "cursed crown")
    reads(now, "Ilse stole a cursed crown out of the chapel.")

    write(now, source)

    (card,) = cards()
    api.post(f"/suggestions/{card['id']}/accept")
    assert said(party_viewpoint(campaign)) == ["Ilse took the chapel's cursed crown."]


def test_a_typo_elsewhere_in_the_sentence_raises_nothing(campaign, write, told, cards):
    source = told("Ilse works for Odo, who is a preist.")

    write(source.text.replace("preist", "priest"), source)

    assert cards() == []
    facts = Fact.objects.canon(gm_viewpoint(campaign))
    assert not any(Flag.QUOTE_GONE in fact.shard.content.flags for fact in facts)


def test_a_second_edit_updates_the_offer_and_going_back_ends_it(write, told, cards):
    source = told(STOLE)

    for thing in ("cursed crown", "iron key"):
        source = write(STOLE.replace("silver dagger", thing), source)
    assert [(it["replaces"], it["text"]) for it in cards()] == [(STOLE, source.text)]

    write(STOLE, source)
    assert cards() == []


@pytest.mark.parametrize("choice", ["keep", "dismiss", "by hand"])
def test_the_gm_may_keep_both_leave_it_or_correct_it_by_hand(
    api, campaign, write, told, cards, choice
):
    now = STOLE.replace("dagger", "cup")
    write(now, told(STOLE))
    (card,) = cards()

    if choice == "keep":
        api.post(f"/suggestions/{card['id']}/accept", choice="keep")
    elif choice == "dismiss":
        api.post(f"/suggestions/{card['id']}/dismiss")
    else:
        edit_fact(Fact.objects.canon(gm_viewpoint(campaign)).get(kind="log_entry"), value=now)

    expected = {"keep": [now, STOLE], "dismiss": [STOLE], "by hand": [now]}
    assert (said(gm_viewpoint(campaign)), cards()) == (expected[choice], [])


def test_a_deed_goes_to_whoever_did_it_after_all(api, campaign, people, write, told, cards):
    write(STOLE.replace("Ilse", "Marta"), told(STOLE))
    (card,) = cards()
    known = Fact.objects.canon(party_viewpoint(campaign))

    decided = api.post(f"/suggestions/{card['id']}/accept")
    assert known.get(kind="log_entry").entity_id == people["Marta"]
    assert known.filter(value="Marta").exists()

    api.post("/triage/undo", batch=decided["batch"])
    assert known.get(kind="log_entry").entity_id == people["Ilse"]
    assert not known.filter(value="Marta").exists()


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        ("Ilse works for Marta.", ["Ilse works for Marta."]),
        ("Ilse works for Tobin Ash.", ["Ilse works for Tobin Ash."]),
        ("Odo works for Ilse.", ["Odo works for Ilse."]),
        ("Ilse reports to Odo.", ["Ilse reports to Odo."]),
        ("Ilse never worked for Odo.", []),
    ],
)
def test_a_relationship_follows_its_sentence_or_goes(
    api, campaign, write, told, cards, now, expected
):
    source = write(f"It rained. {now}", told("It rained. Ilse works for Odo."))
    (card,) = corrections(cards)

    decided = api.post(f"/suggestions/{card['id']}/accept")
    assert said(party_viewpoint(campaign)) == said(gm_viewpoint(campaign)) == expected
    source.refresh_from_db()
    assert now in source.text

    api.post("/triage/undo", batch=decided["batch"])
    assert said(party_viewpoint(campaign)) == ["Ilse works for Odo."]


def test_a_relationship_that_its_sentence_still_states_is_left_alone(write, told, cards):
    write("Ilse works for Odo at night.", told("Ilse works for Odo by day."))

    assert corrections(cards) == []


def test_a_respelt_name_is_corrected_and_leaves_no_alias(api, campaign, write, told, cards):
    write("The party met Tobin Ashe, a ferryman.", told("The party met Tobin Ash, a ferryman."))
    name, entry = corrections(cards)

    api.post(f"/suggestions/{name['id']}/accept", 400, entity="Odo")
    api.post("/triage/accept", ids=[name["id"], entry["id"]])

    assert cards() == []
    known = Fact.objects.canon(party_viewpoint(campaign))
    assert {it.shard.title for it in known} == {"Tobin Ashe", "The party"}


def test_each_version_of_a_description_is_corrected_for_its_own_readers(
    api, campaign, people, write, told, cards
):
    api.patch(f"/entities/{people['Ilse']}", description="A spy.")
    write("Ilse fears open fire.", told("Ilse fears deep water."))

    api.post(f"/suggestions/{cards()[0]['id']}/accept")

    assert said(gm_viewpoint(campaign)) == ["A spy. Ilse fears open fire."]
    assert said(party_viewpoint(campaign)) == ["Ilse fears open fire."]


def test_a_trait_that_was_someone_elses_leaves_the_description(
    api, campaign, people, write, told, cards
):
    api.patch(f"/entities/{people['Ilse']}", description="A spy.")
    reveal(campaign, [current_fact(campaign, people["Ilse"], "description").pk])
    write("Marta fears deep water.", told("Ilse fears deep water."))

    api.post("/triage/accept", ids=[it["id"] for it in cards()])

    assert said(party_viewpoint(campaign)) == ["A spy."]
    assert said(gm_viewpoint(campaign)) == ["A spy.", "Marta fears deep water."]


def test_the_card_shows_the_old_words_and_the_new(campaign, gm_client, write, told):
    write(STOLE.replace("silver dagger", "cursed crown"), told(STOLE))

    page = gm_client.get(f"/campaigns/{campaign.pk}/triage/").content.decode()

    assert "<del>silver dagger</del><ins>cursed crown</ins>" in page
    assert "Correct it" in page


def test_a_correction_can_be_undone_in_a_restored_campaign(api, campaign, gm, write, told, cards):
    write(STOLE.replace("Ilse", "Marta"), told(STOLE))
    decided = api.post(f"/suggestions/{cards()[0]['id']}/accept")

    restored = restore_campaign(backup_of(campaign, gm), user=gm)
    Api(gm, restored).post("/triage/undo", batch=decided["batch"])

    entry = Fact.objects.canon(party_viewpoint(restored)).get(kind="log_entry")
    assert (entry.shard.title, entry.value) == ("Ilse", STOLE)


@pytest.mark.parametrize("hidden", ["DM: {}", "%%{}%%", "## Prep\n\n{}"])
def test_words_that_are_kept_from_those_who_know_a_fact_do_not_correct_it(
    api, campaign, write, told, cards, hidden
):
    source = told(f"It rained all day.\n\n{STOLE}")

    write("It rained all day.\n\n" + hidden.format(STOLE.replace("silver", "cursed")), source)
    for card in corrections(cards):
        api.post(f"/suggestions/{card['id']}/accept")

    assert said(party_viewpoint(campaign)) == []


def test_a_waiting_correction_is_refused_once_its_passage_is_concealed(
    api, campaign, write, told, cards
):
    source, now = told(STOLE), STOLE.replace("silver", "cursed")
    api.post(f"/sources/{source.pk}/reveal", datasets=["main"])
    write(now, source)
    (card,) = corrections(cards)
    api.post(f"/shards/{shard_saying(campaign, now)}/conceal", datasets=["main"])

    refusal = api.post(f"/suggestions/{card['id']}/accept", 409)

    assert "Reveal that passage first" in refusal["error"]
    assert "cursed" not in str(said(party_viewpoint(campaign)))


def test_log_entries_and_their_reveals_move_with_their_wrap_up(api, campaign, write, cards, people):
    source = write(STOLE, session=3)
    api.post("/triage/accept", ids=[it["id"] for it in cards()], datasets=["main"])

    for session in (2, 4):
        api.patch(f"/sources/{source.pk}", session=session)
        api.patch(f"/sessions/{session}", worldDate=f"Day {session}")
        before, then = (party_viewpoint(campaign).at(end_of(n)) for n in (session - 1, session))

        assert (said(before), said(then)) == ([], [STOLE])
        assert Fact.objects.canon(then).get(kind="log_entry").world_date == f"Day {session}"
