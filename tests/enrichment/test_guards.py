import pytest

from enrichment.agents import SUB_AGENTS
from enrichment.findings import Named
from tests.enrichment.briefings import briefing
from tests.scripted_model import FAULTS

ILSE = Named("Ilse Varn", "character", description="A smuggler. She is alive and well.", id=1)
RAW = "[Ilse Varn](npcs/ilse.md) sold the *Gull* to Oswin Pell."
TEXT = f"It rained. {RAW} Ilse drowned that night."
QUOTE = "Ilse Varn sold the Gull to Oswin Pell"


@pytest.fixture
def answer(scripted_model):
    def answer(agent, item, text=TEXT):
        (field,) = SUB_AGENTS[agent].output.model_fields
        scripted_model.reply({field: [item]})
        return SUB_AGENTS[agent].find(briefing(text, [ILSE]), scripted_model.client())

    return answer


def tie(**changes):
    return {"source": "Ilse", "type": "knows", "target": "Oswin Pell", "quote": QUOTE} | changes


def test_the_stored_quote_is_the_authors_and_a_mistyped_name_is_put_right(answer):
    (found,) = answer("relationship", tie(source="Ilse Varm", quote="ilse varn sold the Gul to"))
    assert (found.subject, found.sentence.raw) == (ILSE, RAW)


@pytest.mark.parametrize(
    "changes",
    [
        {"quote": "Ilse and Oswin have known each other for years."},
        {"quote": ""},
        {"target": "Gandalf"},
        {"target": "Ilse Varn"},
        {"target": "night"},
        {"type": "?"},
        {"type": "sold her old boat to him at last"},
    ],
)
def test_an_invented_quote_name_or_type_is_dropped(answer, changes):
    assert answer("relationship", tie(**changes)) == []


@pytest.mark.parametrize("name", ["Ilse drowned that night", "It", "rained", "Mordor", "Ilse Varn"])
def test_only_a_new_name_from_the_notes_becomes_an_entity(answer, name):
    found = answer("entity", {"name": name, "kind": "character", "quote": QUOTE})
    assert [it for it in found if not it.target] == []


def test_an_odd_kind_and_an_invented_description_do_not_cost_the_entity(answer):
    item = {"name": "oswin pell", "kind": "Person", "quote": "", "description": "Elven archmage."}
    found = answer("entity", item)[0]
    assert (found.subject, found.text) == (Named("Oswin Pell", "character"), "")


def test_names_in_a_script_without_capitals_are_taken_from_the_model(answer):
    item = {"name": "田中", "kind": "character", "quote": "", "description": "村の村長。"}
    (found,) = answer("entity", item, "村長の田中は船を売った。")
    assert (found.subject.name, found.text) == ("田中", "村の村長。")


def test_a_correction_replaces_only_a_sentence_that_is_in_the_description(answer):
    item = {"entity": "Ilse", "quote": "Ilse drowned that night", "news": "Ilse drowned."}
    (real,) = answer("description", item | {"replaces": "she is alive and well"})
    (invented,) = answer("description", item | {"replaces": "She owns a lighthouse."})
    assert (real.replaces, invented.replaces) == ("She is alive and well.", "")


@pytest.mark.parametrize("event", ["sold", "Sold."])
def test_a_log_entry_of_one_word_becomes_its_sentence(answer, event):
    (found,) = answer("log_entry", {"entity": "Ilse Varn", "quote": QUOTE, "event": event})
    assert found.text == f"{QUOTE}."


def test_text_that_overflows_the_model_is_split_and_all_sent(scripted_model):
    scripted_model.reply(FAULTS["overflow"])
    scripted_model.respond = lambda request: {"events": []}

    SUB_AGENTS["log_entry"].find(briefing(TEXT, [ILSE]), scripted_model.client())

    whole, *halves = (request.data["notes"][0]["text"] for request in scripted_model.requests)
    assert (len(halves), " ".join(halves)) == (2, whole)
