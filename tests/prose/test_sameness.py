import pytest

from prose.sameness import same_words, says_all_of, word_key


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ser Hale is dead.", "ser  hale\nis DEAD"),
        ("- **Ser Hale** is _dead_!", "## [[Ser Hale]] is ==dead=="),
        ("Hale’s well-known “oath”", 'Hales well known "oath"'),
        ("It costs 15.", "It costs: 15"),
        ("- 3 goblins", "3 goblins"),
        ("Roll 2d6 + 3, or 2d6 - 1", "Roll 2d6+3 or 2d6−1"),
        ("Ｈａｌｅ in the cafe\u0301", "Hale in the café"),
        ("灯台守は、死んだ。", "灯台守は 死んだ"),
        ("| Hale | dead |", "Hale: dead"),
    ],
)
def test_case_spacing_punctuation_and_marks_make_no_difference(one, other):
    assert same_words(one, other) and word_key(one) == word_key(other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ser Hale is dead", "Ser Hale's brother is dead"),
        ("Hale killed Wren", "Wren killed Hale"),
        ("It weighs 1.5 stone", "It weighs 15 stone"),
        ("It weighs 1.5 stone", "It weighs 1 5 stone"),
        ("It weighs .5 stone", "It weighs 5 stone"),
        ("A bonus of -3", "A bonus of 3"),
        ("-3", "3"),
        ("Roll 2d6+3", "Roll 2d6-3"),
        ("A toll of 5%", "A toll of 5"),
        ("Paid ✓", "Paid ✗"),
        ("He is now here", "He is nowhere"),
        ("schon", "schön"),
        ("किला", "केला"),
    ],
)
def test_another_word_number_or_sign_makes_another_text(one, other):
    assert not same_words(one, other)


@pytest.mark.parametrize(
    ("text", "is_said"),
    [
        ("It rains. ~~Wen is dead.~~", False),
        ("~~It rains. Wen is dead. We left.~~", False),
        ("- [ ] Wen is dead", False),
        ("~~It rains.~~ Wen is dead.", True),
    ],
)
def test_struck_words_and_open_tasks_are_not_said(text, is_said):
    assert says_all_of(text, "Wen is dead") == is_said
    assert says_all_of(text, text)
