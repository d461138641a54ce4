import json
from pathlib import Path

from shards.search.terms import analyse
from tests.prose.stored import stored_values


def test_texts_give_the_hashes_and_words_that_a_released_database_holds(tmp_path):
    released = json.loads(Path(__file__).with_name("stored.json").read_text("utf-8"))
    assert stored_values(tmp_path) == released


def test_words_give_the_terms_that_a_released_index_holds(db):
    terms = {
        "Drowned": ("drown",),
        "ferries": ("ferri",),
        "Café": ("cafe",),
        "Ворота": ("ворот",),
        "灯台守": ("灯台", "台守", "灯", "台", "守"),
    }
    assert {word: found.terms for word, found in analyse(terms, "en").items()} == terms
