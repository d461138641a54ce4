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


def test_events_are_logged_and_states_are_not():
    text = "Bram stole the ledger. Bram fears deep water. Ilse was tired. Ilse is no longer alive."

    assert [it.text for it in found("log_entry", text)] == ["Bram stole the ledger."]


def test_what_is_only_planned_is_not_logged():
    assert found("log_entry", "Bram attacks the party.", happened=False) == []
    assert len(found("log_entry", "Bram attacks the party.")) == 1


@pytest.mark.parametrize(
    "first", ["Prof. Pell met\n> Bram.", "He waited... and left.", "See [[St. Ives. North]] now."]
)
def test_wrapping_abbreviations_and_links_do_not_end_a_sentence(first):
    assert split_sentences(f"{first} Rain fell.") == [first, "Rain fell."]
