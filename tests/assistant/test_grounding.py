import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.answers.answer import NOTHING_IN_CANON, Passage, mark
from assistant.answers.grounding import ground

BELL = Passage(
    11,
    "The Drowned Bell",
    "A tavern on the quay. Grett, a half-orc,\nhas run it for twenty years. It has 4 rooms.",
    "lore",
)
FIRE = Passage(12, "Session 4", "Smugglers burn the tavern down at midnight.", "planned")


def checked(reply):
    answer = ground(reply, [BELL, FIRE])
    cited = [(it.passage.shard_id, it.quote) for it in answer.citations]
    return [part.kind for part in answer.parts], cited


@pytest.mark.parametrize(
    "reply",
    [
        'Grett does [1: "a half-orc, has run it"].',
        "Grett does. [1: “A half orc has run it”]",
        'Grett does [1: "a half-orc ... run it"]',
    ],
)
def test_a_quote_is_given_in_the_passages_own_words(reply):
    assert checked(reply) == (["cited"], [(11, "a half-orc,\nhas run it")])


@pytest.mark.parametrize(
    "reply",
    [
        'Grett is a spy [1: "Grett spies for the duke"].',
        'It is run by the dragon Zog [1: "A tavern on the quay"].',
        'Smugglers burn it [7: "Smugglers burn the tavern"].',
        'Smugglers burn it [1: "Smugglers burn the tavern"].',
        "The queen hides a dragon egg [1].",
        "Smugglers never burn the tavern down at midnight.",
        "The Drowned Bell tavern has 9 rooms [1].",
        "A tavern on the quay is run by Odo [1].",
        f"Grett is a spy.{mark(1)}",
    ],
)
def test_what_the_passages_do_not_bear_out_is_not_canon(reply):
    assert checked(reply) == (["invented"], [])
    assert "[" not in ground(reply, [BELL, FIRE]).text


@pytest.mark.parametrize(
    "reply",
    [
        "Smugglers are to burn it down [2].",
        "At midnight, smugglers burn down the tavern.",
        'It burns [2: "burn"].',
    ],
)
def test_a_loose_reference_gets_the_sentence_that_supports_it(reply):
    assert checked(reply) == (["cited"], [(12, FIRE.text)])


def test_a_numbered_paraphrase_is_traced_to_its_sentence():
    reply = "1. Grett, a half-orc, has been running the Drowned Bell for twenty years."

    assert checked(reply) == (["cited"], [(11, "Grett, a half-orc,\nhas run it for twenty years.")])


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        ('1: [1: "A heist."]\n2: [2: "A siege."]', "Not canon: 1. A heist.\n2. A siege."),
        ('[1: "A tavern on the quay"]', "“A tavern on the quay” [1]"),
        ('It is by the quay.\n[1: "A tavern on the quay"]', "It is by the quay. [1]"),
    ],
)
def test_a_reply_written_inside_its_brackets_is_not_lost(reply, text):
    assert ground(reply, [BELL]).text == text


def test_an_invention_does_not_borrow_its_neighbours_citation():
    answer = ground('She owes the duke money. Grett runs it [1: "Grett, a half-orc"].', [BELL])

    assert answer.text == "Not canon: She owes the duke money.\n\nGrett runs it. [1]"


def test_silence_is_said_plainly_unless_the_model_answered_too():
    assert ground("NOT IN CANON.", [BELL]).text == NOTHING_IN_CANON
    assert checked('It says "Smugglers burn the tavern down". NOT IN CANON')[0] == ["cited"]


def test_half_a_reference_is_hidden_while_it_streams():
    assert ground('Grett does [1: "a half', [BELL]).text == "Not canon: Grett does"


PIECES = [*BELL.text.split(), "[1", "[2:", "[0]", "]", '"', ".", "…", "\n"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES)))
def test_every_quote_is_in_its_passage_whatever_the_model_writes(words):
    for citation in ground(" ".join(words), [BELL, FIRE]).citations:
        assert citation.quote and citation.quote in citation.passage.text


GORM = Passage(
    13,
    "Far Light",
    "The lighthouse keeper Gorm is the smuggler king, and has 4 ships. He does not trust Ilsa. "
    "He rows at night and never sleeps.",
    "lore",
)


@pytest.mark.parametrize(
    ("reply", "is_cited"),
    [
        (
            'Gorm is not the smuggler king, and he has 40 ships [1: "lighthouse keeper Gorm"].',
            False,
        ),
        ('Gorm is not the smuggler king [1: "the lighthouse keeper Gorm"].', False),
        ('Gorm has 40 ships [1: "the lighthouse keeper Gorm"].', False),
        ('Gorm has nine ships [1: "the lighthouse keeper Gorm"].', False),
        ('Gorm trusts Ilsa [1: "He does not trust Ilsa"].', False),
        ('Gorm never rows [1: "He rows at night"].', False),
        ('Gorm is the friend of Grett [1: "the lighthouse keeper Gorm"].', False),
        ('Grett is the smuggler king [1: "is the smuggler king"].', False),
        ('Gorm poisoned the duke [1: "the lighthouse keeper Gorm"].', False),
        ('Gorm has four ships [1: "and has 4 ships"].', True),
        ('No, Gorm is the smuggler king [1: "Gorm is the smuggler king"].', True),
        ('Gorm doesn\'t trust Ilsa [1: "He does not trust Ilsa"].', True),
        ('Gorm rows at night [1: "He rows at night"].', True),
    ],
)
def test_a_true_quote_vouches_only_for_what_its_passage_says(reply, is_cited):
    assert bool(ground(reply, [GORM, BELL]).citations) == is_cited


HARBOUR = Passage(
    14,
    "Harbour",
    "The lighthouse keeper Gorm is the smuggler king. He has 3 ships. Mira is the sister of Odo. "
    "Odo owes 40 gp to Brin. Ana is alive and lives in Dunmere. Torvald killed the ogre. "
    "The gate opens at dawn. A room costs 2 gp. Pell is the father of Wick and owns a tavern.",
    "lore",
)


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Ana is dead", "Ana is alive and lives"),
        ("Mira is the wife of Odo", "Mira is the sister of Odo"),
        ("Mira hates Odo", "Mira is the sister of Odo"),
        ("Mira robbed Odo", "Mira is the sister of Odo"),
        ("Pell is the mother of Wick", "the father of Wick"),
        ("Gorm is a vampire", "The lighthouse keeper Gorm"),
        ("Gorm has 40 ships", "He has 3 ships"),
        ("Gorm has one ship", "He has 3 ships"),
        ("A room costs 1 gp", "A room costs 2 gp"),
        ("A room costs 2 sp", "A room costs 2 gp"),
        ("Odo owes Zed 40 gp", "Odo owes 40 gp to Brin"),
        ("Brin owes 40 gp to Odo", "Odo owes 40 gp to Brin"),
        ("Mira killed the ogre", "Torvald killed the ogre"),
        ("The ogre killed Torvald", "Torvald killed the ogre"),
        ("Torvald married the ogre", "Torvald killed the ogre"),
        ("The gate opens at midnight", "The gate opens at dawn"),
        ("The gate closes at dawn", "The gate opens at dawn"),
    ],
)
def test_one_wrong_word_is_enough_to_be_no_canon(claim, quote):
    assert not ground(f'{claim} [1: "{quote}"].', [HARBOUR]).citations
    assert not ground(f"{claim} [1].", [HARBOUR]).citations


@pytest.mark.parametrize(
    ("claim", "quote"),
    [
        ("Gorm has three boats", "He has 3 ships"),
        ("Gorm runs the smugglers", "Gorm is the smuggler king"),
        ("The ogre was slain by Torvald", "Torvald killed the ogre"),
        ("A room costs two gold pieces", "A room costs 2 gp"),
        ("Pell is Wick's dad", "the father of Wick"),
        ("Pell owns an inn", "and owns a tavern"),
        ("Ana is still alive", "Ana is alive and lives"),
        ("Mira's sibling Odo owes Brin 40 gp", "Odo owes 40 gp to Brin"),
    ],
)
def test_other_words_for_the_same_are_cited(claim, quote):
    assert ground(f'{claim} [1: "{quote}"].', [HARBOUR]).citations


def test_without_the_parser_a_short_sentence_may_have_no_new_word(no_parser):
    assert not ground('Ana is dead [1: "Ana is alive and lives"].', [HARBOUR]).citations
    assert ground('Gorm has 3 ships [1: "He has 3 ships"].', [HARBOUR]).citations
