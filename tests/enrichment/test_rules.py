import pytest

from enrichment.agents import SUB_AGENTS
from enrichment.findings import KnownType, Named
from prose.sentences import split_sentences
from tests.enrichment.briefings import briefing

KNOWN = [
    Named("Ilse Varn", "character", description="A smuggler. She is alive.", id=1),
    Named("Bram", "character", id=2),
    Named("Hope", "character", id=3),
    Named("The Ashen Hand", "faction", id=4),
    Named("Kest", "location", id=5),
    Named("The Gull", "location", id=6),
]


def found(agent, text, known=KNOWN, **options):
    return SUB_AGENTS[agent].find(briefing(text, known, **options), None)


def ties(text, **options):
    findings = found("relationship", text, **options)
    return {(it.subject.name, it.type, it.target.name) for it in findings}


@pytest.mark.parametrize(
    ("text", "tie"),
    [
        ("Bram secretly works for the Ashen Hand.", ("Bram", "works_for", "The Ashen Hand")),
        ("Ilse hired Bram.", ("Bram", "works_for", "Ilse Varn")),
        ("The Gull is owned by Bram.", ("Bram", "owns", "The Gull")),
        ("They met Bram, the owner of the Gull.", ("Bram", "owns", "The Gull")),
        ("Bram is Ilse's son.", ("Ilse Varn", "parent_of", "Bram")),
        ("Ilse's father, Bram, waved.", ("Bram", "parent_of", "Ilse Varn")),
        ("We met Ilse, a smuggler. She lives in Kest.", ("Ilse Varn", "located_at", "Kest")),
        ("The Gull is a tavern in Kest.", ("The Gull", "located_at", "Kest")),
        ("Bram runs the Ashen Hand.", ("Bram", "rules", "The Ashen Hand")),
        ("The Ashen Hand operates in Kest.", ("The Ashen Hand", "located_at", "Kest")),
        ("Bram, a knight of the Ashen Hand, slept.", ("Bram", "member_of", "The Ashen Hand")),
        ("Bram and Hope are old friends.", ("Bram", "friend_of", "Hope")),
    ],
)
def test_a_stated_relationship_is_found_the_right_way_round(text, tie):
    assert ties(text) == {tie}


@pytest.mark.parametrize(
    "text",
    [
        "Bram does not work for the Ashen Hand.",
        "Bram never joined the Ashen Hand.",
        "Maybe Bram killed Ilse.",
        "Rumour has it that Bram owns the Gull.",
        "If pressed, Bram betrayed Ilse.",
        "Bram owns the Gull?",
        "Bram is the former owner of the Gull.",
        "Bram and Ilse talked. She owns the Gull.",
        "All hope left Kest.",
        "Pizza came, Bram left early.",
    ],
)
def test_denials_guesses_and_unclear_pronouns_give_no_tie_or_event(text):
    assert ties(text) == set()
    assert found("log_entry", text) == []


def test_a_campaigns_own_type_is_found_by_its_label():
    types = [KnownType("sworn_to", "holds_oath_of", "sworn to", "holds the oath of")]
    assert ties("Ilse holds the oath of Bram.", types=types) == {("Bram", "sworn_to", "Ilse Varn")}


def test_newcomers_come_with_kind_other_names_and_description():
    text = (
        "Suddenly Oswin Pell, a gnome locksmith, fled to Marrow Bridge. Oswin joined the Grey "
        "Company on Tuesday. Everyone took a Long Rest. Owsin slept."
    )
    assert {(it.subject, it.text) for it in found("entity", text)} == {
        (Named("Oswin Pell", "character", ("Oswin",)), "A gnome locksmith."),
        (Named("Marrow Bridge", "location"), ""),
        (Named("Grey Company", "faction"), ""),
    }


def test_a_short_form_is_offered_as_an_alias_unless_it_is_ambiguous():
    sherlock, mycroft = (Named(f"{n} Holmes", "character", id=1) for n in ("Sherlock", "Mycroft"))

    (alias,) = found("entity", "Holmes discovered a glove.", [sherlock])

    assert (alias.subject.name, alias.target) == ("Holmes", sherlock)
    assert found("entity", "Holmes discovered a glove.", [sherlock, mycroft]) == []


def test_events_are_logged_and_states_are_described():
    text = "Bram stole the ledger. Bram fears deep water. Ilse was tired. Ilse is no longer alive."

    assert [it.text for it in found("log_entry", text)] == ["Bram stole the ledger."]
    assert [(it.text, it.replaces) for it in found("description", text)] == [
        ("Bram fears deep water.", ""),
        ("Ilse is no longer alive.", "She is alive."),
    ]


@pytest.mark.parametrize(
    "text", ["It is the box that Bram keeps his tools in.", "Bram hates all that."]
)
def test_a_clause_that_cannot_stand_alone_is_no_description(text):
    assert found("description", text) == []


def test_what_is_only_planned_is_not_logged():
    assert found("log_entry", "Bram attacks the party.", happened=False) == []
    assert len(found("log_entry", "Bram attacks the party.")) == 1


def test_a_place_is_known_by_its_bearing_and_its_new_state():
    (fen,) = found("entity", "They rode to Blackfen, a swamp north-east of the city.")
    (news,) = found("description", "Kest is now under martial law.")

    assert (fen.subject.kind, fen.text) == ("location", "A swamp north-east of the city.")
    assert news.text == "Kest is now under martial law."


@pytest.mark.parametrize(
    "first", ["Prof. Pell met\n> Bram.", "He waited... and left.", "See [[St. Ives. North]] now."]
)
def test_wrapping_abbreviations_and_links_do_not_end_a_sentence(first):
    assert split_sentences(f"{first} Rain fell.") == [first, "Rain fell."]


@pytest.mark.parametrize(
    "table",
    [
        "Players: Priya, Dmitri",
        "**Players:** Priya (Zorla) and Dmitri (Quenn).",
        "Present: Bram (Priya), Zorla (Dmitri)",
        "Party: Priya as Bram, Dmitri as Zorla",
        "## Attendance\n\n- Priya - Zorla\n- Dmitri - Quenn\n\n## Play",
        "Zorla is played by Priya. Dmitri's character, Quenn, is new.",
    ],
)
def test_the_people_at_the_table_are_not_offered_as_entities(table):
    text = f"{table}\n\nPriya brought pizza. Then Dmitri arrived. Later Zorla killed a troll."

    for agent in ("entity", "log_entry"):
        names = {it.subject.name for it in found(agent, text)}
        assert "Zorla" in names and not names & {"Priya", "Dmitri"}


@pytest.mark.parametrize(
    "table",
    ["Present: Zorla, Quenn", "Players: Bram, Zorla", "Players: [[Zorla]]", "Players fled."],
)
def test_a_list_of_characters_is_not_taken_for_their_players(table):
    findings = found("entity", f"{table}\n\nLater Zorla killed a troll.")

    assert "Zorla" in {it.subject.name for it in findings}
