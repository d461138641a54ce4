from django.template import Context, Template
from hypothesis import given, settings
from hypothesis import strategies as st

from prose.differences import differences

TEXTS = st.lists(st.sampled_from(["iron", "key", " ", "\n", ".", "鍵", "it's"])).map("".join)


def without(kind, pieces):
    return "".join(piece.text for piece in pieces if piece.kind != kind)


def shown(old, new):
    template = Template("{% load text %}{% differences old new %}")
    return template.render(Context({"old": old, "new": new}))


@settings(derandomize=True, deadline=None)
@given(TEXTS, TEXTS)
def test_the_pieces_spell_both_texts(old, new):
    pieces = differences(old, new)
    assert (without("added", pieces), without("removed", pieces)) == (old, new)


def test_neighbouring_words_change_as_one():
    assert differences("Wren took the silver dagger.", "Wren took the cursed crown.") == [
        ("same", "Wren took the "),
        ("removed", "silver dagger"),
        ("added", "cursed crown"),
        ("same", "."),
    ]


def test_an_added_sentence_is_shown_with_its_own_full_stop():
    assert differences("A diver.", "A diver. She is missing.") == [
        ("same", "A diver."),
        ("added", " She is missing."),
    ]


def test_one_word_is_found_in_a_text_too_long_to_align():
    filler = "and so on " * 10_000
    pieces = differences(f"{filler}iron {filler}", f"{filler}glass {filler}")
    assert pieces[1:3] == [("removed", "iron"), ("added", "glass")]


def test_a_long_rewritten_text_is_replaced_whole():
    old, new = ("".join(f"{word}{n}\n" for n in range(30_000)) + word for word in "ab")
    assert differences(old, new) == [("removed", old), ("added", new)]


def test_the_page_shows_changes_as_text_with_a_little_around_them():
    filler = "The tide turns.\n" * 500
    html = shown(f"{filler}An iron key.\n{filler}", f"{filler}An <b> key.\n{filler}")
    assert "An <del>iron</del><ins>&lt;b&gt;</ins> key." in html
    assert html.count("…") == 2 and len(html) < 600


def test_line_ends_alone_are_no_change():
    assert "The text is the same." in shown("One\nTwo", "One\r\nTwo\r\n")
