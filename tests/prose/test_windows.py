from hypothesis import given, settings
from hypothesis import strategies as st

from prose.windows import LONGEST_SENTENCE, windows_of


def cut(markdown):
    return [(window.label, window.in_full) for window in windows_of(markdown)]


def test_a_window_is_two_sentences_at_most_and_stays_in_its_paragraph():
    assert [words for _, words in cut("One ran. Two *hid*. Three fell.\n\nFour won.")] == [
        "One ran. Two hid.",
        "Two hid. Three fell.",
        "Three fell.",
        "Four won.",
    ]


def test_a_lists_lines_stay_apart_and_keep_what_they_stand_under():
    assert cut("Friends:\n\n- **Ana**\n    - paces\n- Bo") == [
        ("", "Friends: Ana · paces · Bo"),
        ("Friends", "Ana: paces"),
        ("Friends › Ana", "paces"),
        ("Friends", "Bo"),
    ]


def test_short_lines_do_not_run_together_but_wrapped_ones_do():
    wrapped = "The old lighthouse on the far side of the bay is kept by\nGorm"

    assert cut("AC 15\nSpeed 3")[0][1] == "AC 15 · Speed 3"
    assert cut(wrapped) == [("", wrapped.replace("\n", " "))]


def test_long_lines_that_nothing_wrapped_stay_apart():
    ana = "Ana - the mayor of the town, who hired the party to find the bell"
    bo = "Bo - her father, a frail old man who has not left his house since the great flood"

    assert cut(f"{ana}\n{bo}")[0][1] == f"{ana} · {bo}"
    assert cut(f"{bo}\n[[Cy]] - a dwarf")[0][1] == f"{bo} · Cy - a dwarf"


def test_a_row_keeps_its_column_heads():
    table = "> | Landing | Fare |\n> |---|---|\n> | [[Gull Rock\\|the Rock]] | 2 cp |"

    assert cut(table) == [("", "Landing: the Rock; Fare: 2 cp")]
    assert cut("| Player: | Jo |\n|--|--|\n| Class: | Bard |")[0][1] == "Player: · Jo"


PIECES = ["word ", "End. ", "\n", "\n\n", "- ", "  ", "> ", "|", "|--|", "# ", ":", "**", "[[A|b]]"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "x" * 700]), max_size=25))
def test_every_window_is_a_short_slice_of_its_text(pieces):
    text = "".join(pieces)

    for window in windows_of(text):
        assert 0 <= window.start < window.end <= len(text)
        assert 0 < len(window.words) <= 2 * LONGEST_SENTENCE
