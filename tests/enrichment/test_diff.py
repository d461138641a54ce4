import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from enrichment.text.diff import unread_sentences
from enrichment.text.packing import as_prose, halves, pack, sentences_in
from enrichment.text.sentences import PassageText, sentences_of
from tests.enrichment.briefings import sentences

FIRST = "Mirelle Voss hired the party for 200 gold. She recieved a letter from teh harbour master."
SECOND = "The lighthouse is dark, and the keeper does trust Tam. Their are three boats left."
TEXT = f"{FIRST}\n\n{SECOND}"


def unread(before, after):
    seen = [sentence.words for sentence in sentences(before)]
    return [sentence.text for sentence in unread_sentences(sentences(after), seen)]


@pytest.mark.parametrize(
    "after",
    [
        TEXT,
        f"{SECOND}\n\n{FIRST}",
        f"{FIRST} {SECOND}",
        TEXT.replace(". ", ".\n\n\n"),
        TEXT.replace(" ", "  ") + "\n\n",
        TEXT.replace("\n", "\r\n"),
        "\n\n".join(textwrap.fill(part, 8) for part in (FIRST, SECOND)),
        TEXT.replace("Mirelle Voss", "**[[Mirelle Voss]]**"),
        TEXT.replace("recieved", "received").replace("teh", "the"),
        TEXT.replace("Their", "There"),
        FIRST,
    ],
)
def test_moving_spacing_markup_typos_and_deletions_are_no_change(after):
    assert unread(TEXT, after) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Mirelle", "Mirella"),
        ("Voss", "Vosk"),
        ("Tam", "Tom"),
        ("200", "300"),
        ("200", "-200"),
        ("three", "there"),
        ("does trust", "does not trust"),
        ("does trust", "doesn't trust"),
        ("hired", "fired"),
        ("She", "He"),
    ],
)
def test_a_changed_name_number_denial_or_verb_is_a_change(old, new):
    (changed,) = unread(TEXT, TEXT.replace(old, new))
    assert new in changed


def test_one_changed_character_is_a_change_in_japanese():
    assert unread("村長は生きている。船は三隻ある。", "村長は生きている。船は五隻ある。") == [
        "船は五隻ある。"
    ]


def test_a_sentence_that_comes_again_is_read_again():
    assert unread("Tam fell. He died.", "Tam fell. He died.\n\nBram fell. He died.") == [
        "Bram fell.",
        "He died.",
    ]


def test_an_addition_goes_with_just_enough_to_resolve_she():
    read = sentences("Tam mended nets.\n\nMirelle came in. It rained.\n\nShe owns the inn.")

    ((excerpt,),) = pack(read, read[-1:])

    assert as_prose(excerpt.lead_in) == "Mirelle came in. It rained."
    assert as_prose(excerpt.sentences) == "She owns the inn."


def test_secret_and_open_text_never_share_a_call():
    passages = [PassageText(1, "Tam is a spy.", True), PassageText(2, "He sells fish.")]
    read = sentences_of(passages)

    open_batch, secret_batch = pack(read, read)

    assert [(part.lead_in, as_prose(part.sentences)) for part in open_batch] == [
        ((), "He sells fish.")
    ]
    assert as_prose(sentences_in(secret_batch)) == "Tam is a spy."


def test_code_and_front_matter_are_not_read_but_admonitions_are():
    text = "---\ntags: a\n---\n```js\nlet Tam;\n```\n```ad-scene\ntitle: Inn\nTam sings.\n```"
    assert [sentence.text for sentence in sentences(text)] == ["Tam sings."]


PIECES = ["Tam", "ran. ", "word " * 300, "\n", "\n\n", "- ", "[a](b. C)", "字" * 2000, "> ", "*"]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_packing_loses_nothing_and_quotes_stay_verbatim(text):
    read = sentences(text)

    batches = pack(read, read, limit=2000)

    assert [sentence for batch in batches for sentence in sentences_in(batch)] == read
    assert all(sum(part.size for part in batch) <= 2000 for batch in batches)
    assert all(sentence.raw in text for sentence in read)
    assert sum(sentence.text.count("字") for sentence in read) == text.count("字")
    for batch in (batch for batch in batches if len(sentences_in(batch)) > 1):
        assert [s for half in halves(batch) for s in sentences_in(half)] == sentences_in(batch)
