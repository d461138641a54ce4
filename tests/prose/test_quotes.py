import pytest

from prose.quotes import find_quote, holds_quote, likeliest_origin


@pytest.mark.parametrize(
    ("text", "quote", "found"),
    [
        ("Rain fell. Hale is dead. Go.", "Hale is dead.", "Hale is dead."),
        ("Straße… HALE, is\n> dead!", "hale is dead", "HALE, is\n> dead"),
        ("So [[Mayor|the man]] left.", "man left", "[[Mayor|the man]] left"),
        ("Two [[goblin]]s hid.", "goblins hid", "[[goblin]]s hid"),
        ("See [the map](a.md) and <b>go</b> home", "map and go", "[the map](a.md) and <b>go"),
        ("Hale’s ship sank", "**Hale's** [[Ships|ship]]", "Hale’s ship"),
        ("Whales fear Hale", "hale", "Hale"),
        ("- eels\n+ a crown", "eels, a crown", "eels\n+ a crown"),
        ("昨日、灯台守は死んだ。", "灯台守", "灯台守"),
    ],
)
def test_a_quote_is_found_in_the_text_as_it_stands(text, quote, found):
    assert text[slice(*find_quote(text, quote))] == found


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("She hid herself", "elf"),
        ("It costs 15 gold", "costs 1.5 gold"),
        ("It costs 15 gold", "costs 1 5 gold"),
        ("A bonus of -3", "bonus of 3"),
        ("[[Mayor|The man]] left", "Mayor"),
        ("Hale is not dead", "Hale is dead"),
        ("Hale...", "..."),
    ],
)
def test_other_words_or_parts_of_words_are_no_quote(text, quote):
    assert not holds_quote(text, quote)


def test_a_miscopied_quote_leads_to_its_sentence_and_an_invented_one_nowhere():
    sentences = ["Rain fell.", "Wren took the silver dagger from the altar."]
    assert likeliest_origin(sentences, "Wren took the silver dager from the altar") == 1
    assert likeliest_origin(sentences, "Rain fell while Hale burned the granary down") is None
