import pytest

from prose.alignment import Kinship, align
from prose.merging import merged
from prose.splicing import bare_spans, without_spans

BELL, TAM, FARE, MIST = (
    "The bell rings at dusk.",
    "Tam rows the ferry.",
    "A crossing costs one penny.",
    "Mist hides every causeway.",
)


def kinships(old, new):
    return {at: (kin.old, kin.kinship) for at, kin in align(old, new).items()}


def test_a_sentence_is_followed_when_it_is_moved_reworded_or_written_over():
    assert kinships([BELL, TAM, FARE], [FARE, BELL, "Tam rows the barge."]) == {
        0: (2, Kinship.SAME),
        1: (0, Kinship.SAME),
        2: (1, Kinship.REWORDED),
    }
    assert kinships([BELL, TAM, FARE], [BELL, MIST, FARE])[1] == (1, Kinship.IN_ITS_PLACE)
    assert 2 not in kinships([BELL, TAM, FARE], [TAM, FARE, MIST])


def test_a_repeated_sentence_is_told_from_its_twin_by_its_neighbours():
    assert kinships([BELL, "He nods.", TAM, "He nods."], [TAM, "He nods."])[1][0] == 3


@pytest.mark.parametrize(
    ("text", "number", "left"),
    [
        ("One. Two. Three.", 1, "One. Three."),
        ("- One. Two.\n- Three.", 0, "- Two.\n- Three."),
        ("- One.\n- Two.\n- Three.", 1, "- One.\n- Three."),
        ("> One.\n\nTwo.", 0, "Two."),
        ("One.\n\nTwo.\n\nThree.", 1, "One.\n\nThree."),
        ("One.\n\n1. Two.", 1, "One."),
        ("| a | One. Two. |", 0, "| | Two. |"),
    ],
)
def test_taking_a_sentence_out_leaves_the_markdown_around_it(text, number, left):
    assert without_spans(text, [bare_spans(text)[number]]) == left


@pytest.mark.parametrize(
    ("edited", "result", "clashed"),
    [
        (f"The bell rings at dawn. {TAM} {FARE}", f"The bell rings at dawn. {MIST} {FARE}", False),
        (f"{BELL} {TAM}", f"{BELL} {MIST}", False),
        (f"{BELL} {TAM} It leaks. {FARE}", f"{BELL} {MIST} It leaks. {FARE}", False),
        (f"Listen! {BELL} {TAM} {FARE}", f"Listen! {BELL} {MIST} {FARE}", False),
        (f"{BELL} {TAM} {FARE}\n\n- Eels", f"{BELL} {MIST} {FARE}\n\n- Eels", False),
        (f"{BELL} Tam rows the barge. {FARE}", f"{BELL} {MIST} {FARE}", True),
        (f"{BELL} {FARE}", f"{BELL} {MIST} {FARE}", True),
        (f"{BELL} {MIST} {FARE}", f"{BELL} {MIST} {FARE}", False),
    ],
)
def test_an_edit_is_made_in_the_other_text_except_where_both_changed(edited, result, clashed):
    merge = merged(f"{BELL} {TAM} {FARE}", edited, f"{BELL} {MIST} {FARE}")

    assert (merge.text, merge.clashed) == (result, clashed)
