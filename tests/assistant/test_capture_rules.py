import pytest

from assistant.capture.choices import chosen_idea
from assistant.capture.rules import find_candidates
from assistant.capture.triggers import find_trigger
from prose.sentences import sentences

IDEAS = """Here are three:

1. **The Salt Road**: a caravan vanishes.
2. **The Ninth Bell**: a bell rings by itself.
3. **Ravencrest Manor**: a gothic haunting.
   - The heir never left the attic.

Which do you like?"""
MANOR = "Ravencrest Manor: a gothic haunting.\n   - The heir never left the attic."


@pytest.mark.parametrize(
    ("message", "context_type", "confidence"),
    [
        ("I've decided that the abbot poisons the well.", "plot_decision", 0.95),
        ("The abbot is secretly a changeling.", "plot_decision", 0.9),
        ("I want a pulpy jungle campaign.", "theme_preference", 0.95),
        ("In my world, rivers run uphill at night.", "world_building", 0.9),
        ("The village of Eddle floats on rafts.", "world_building", 0.75),
        ("I've decided the cult attacks the harbour tonight", "plot_decision", 0.95),
        ("It's canon now: the duke has a twin.", "world_building", 0.95),
        ("The noodle shop is next to the computer shop.", "world_building", 0.75),
        ("In my world, the noodle shop sits above a computer shop", "world_building", 0.9),
        ("At our table, shields give advantage on shoves.", "house_rule", 0.95),
    ],
)
def test_confidence_follows_how_plainly_it_was_said(message, context_type, confidence):
    [found] = find_candidates(message)

    assert (found.context_type, found.confidence, found.text) == (context_type, confidence, message)


@pytest.mark.parametrize(
    "message",
    [
        "In my world, is magic forbidden?",
        "Maybe in my world magic is forbidden.",
        "Give me a villain for a horror campaign.",
        "Let's go with that one.",
        "Let's go with idea 3",
        "My dog ate the map of the city.",
        "who guards the salt gate",
        "reward for the lost goat",
        "",
    ],
)
def test_questions_maybes_and_chatter_are_left_alone(message):
    assert find_candidates(message) == []


def test_without_the_parser_the_wording_is_still_read(no_parser):
    assert find_candidates("The noodle shop is next to the computer shop.")
    assert not find_candidates("My train is late again.")


@pytest.mark.parametrize(
    ("message", "language", "kinds"),
    [
        ("I've decided that the abbot poisons the well.", "en", ["plot_decision"]),
        ("In my games, shields splinter.", "en", ["house_rule"]),
        ("Maybe in my world magic is forbidden.", "en", []),
        ("The village of Eddle floats on rafts.", "en", []),
        ("Le village est sous Eddle.", "fr", ["world_building"]),
        ("Le village est sous Eddle ?", "fr", []),
    ],
)
def test_with_no_models_only_plain_signs_count(no_models, message, language, kinds):
    assert [it.context_type for it in find_candidates(message, language)] == kinds


def test_a_statement_keeps_its_sequel_and_loses_the_question():
    found = find_candidates(
        "The villain is Dr. Voss. She keeps bees. Any ideas? House rule: crits explode."
    )

    assert [it.text for it in found] == [
        "The villain is Dr. Voss. She keeps bees.",
        "House rule: crits explode.",
    ]
    assert found[1].title == "House rule: Crits explode"


@pytest.mark.parametrize(
    "message",
    [
        "Remember that the mayor lies",
        "remember this: the mayor lies",
        "Oh, and don’t forget that the mayor lies",
        "DONT FORGET the mayor lies",
        "Please add this to the campaign - the mayor lies",
        "Save this for later:\nthe mayor lies",
        "Can you remember that the mayor lies?",
        "Remember that the mayor lies, ok?",
        "The mayor lies. Remember that.",
        "the mayor lies, save this for later please",
        "Remember that the mayor lies. What does he want?",
        "Remember this. The mayor lies.",
    ],
)
def test_an_order_to_remember_yields_what_is_to_be_remembered(message):
    assert find_trigger(message).text.rstrip(".") == "The mayor lies"


@pytest.mark.parametrize(
    "said",
    [
        "The vault has three locks. Find the keys in the crypt. Any guard can be bribed.",
        "The sphinx has a riddle. What has roots but no leaves? A mountain.",
        'The door has one question. It asks "who goes there?"',
    ],
)
def test_an_order_to_remember_takes_all_that_follows(said):
    assert find_trigger(f"Remember that {said}").text == said


@pytest.mark.parametrize(
    "message",
    [
        "Remember that",
        "Don't forget!",
        "Great, I love it. Add this to the campaign.",
        "Could you save this for later, please?",
        "Remember this. What comes next?",
    ],
)
def test_a_phrase_alone_points_back(message):
    assert find_trigger(message).text == ""


@pytest.mark.parametrize(
    "message",
    [
        "Do you remember that inn?",
        "do you remember that inn",
        "Remember that inn?",
        "I don't remember that",
        "I can't remember this name.",
        "The elves live long and remember that war.",
        "Elephants don't forget.",
        "Don't add this to the campaign.",
    ],
)
def test_talk_of_remembering_is_no_order(message):
    assert find_trigger(message) is None


@pytest.mark.parametrize(
    ("message", "confidence"),
    [
        ("Let's go with idea 3", 0.95),
        ("Let’s go with plot idea #3 about the haunted manor", 0.95),
        ("I'll take the last one.", 0.95),
        ("I like your third suggestion", 0.9),
    ],
)
def test_a_numbered_idea_is_captured_whole(message, confidence):
    chosen = chosen_idea(message, ["Good question.", IDEAS, "1. Old\n2. Older\n3. Oldest"])

    assert (chosen.text, chosen.confidence) == (MANOR, confidence)
    assert chosen.title == "Plot: Ravencrest Manor"


@pytest.mark.parametrize(
    "message",
    ["Maybe idea 3", "Tell me more about idea 3", "I don't like idea 3", "Let's go with idea 7"],
)
def test_an_idea_that_was_not_adopted_is_not_captured(message):
    assert chosen_idea(message, [IDEAS]) is None


@pytest.mark.parametrize(
    "reply",
    [
        "Ideas: 1. A heist. 2. A siege. 3. A feud.",
        "### Idea 1: A heist.\n\n### Idea 2: A siege.\n\n### Idea 3: A feud.",
        "> **1)** A heist.\n> **2)** A siege.\n> **3)** A feud.",
    ],
)
def test_ideas_are_found_however_they_are_numbered(reply):
    assert chosen_idea("Let's go with option two", [reply]).text == "A siege."


def test_sentences_survive_titles_speech_wrapping_and_japanese():
    text = 'Mr. J. Odo came\nhome. "Who?" said she.\n- One\n- Two\n\n村は静かだ。誰もいない。'

    assert sentences(text) == [
        "Mr. J. Odo came\nhome.",
        '"Who?" said she.',
        "- One",
        "- Two",
        "村は静かだ。",
        "誰もいない。",
    ]
