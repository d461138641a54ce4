import pytest

from prose.sentences import sentences, split_sentences


@pytest.mark.parametrize("split", [sentences, split_sentences])
@pytest.mark.parametrize(
    "first",
    [
        "Dr. Voss paid 1.5 crowns.",
        '"Who rang?" asked Orla.',
        "She read [[Run! A Memoir|it. Twice]] aloud.",
        "She read [Run! A Memoir](run.md) aloud.",
        "**The bell\nis cracked.**",
    ],
)
def test_a_sentence_is_returned_whole_and_as_it_stands(split, first):
    assert split(f"{first} Rain fell.") == [first, "Rain fell."]


def test_a_thought_trails_off_and_goes_on_in_prose_but_not_in_chat():
    assert split_sentences("He paused... then ran.") == ["He paused... then ran."]
    assert sentences("he paused... then ran.") == ["he paused...", "then ran."]
