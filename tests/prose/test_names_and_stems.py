import pytest

from enrichment.cast import Cast
from enrichment.findings import Named
from prose.names import NameFinder
from prose.stems import content_stems, stem, stems


@pytest.mark.parametrize(
    ("name", "text", "is_there"),
    [
        ("Jean", "They met Jean-Luc.", False),
        ("Luc", "They met Jean-Luc.", False),
        ("Brien", "They met O'Brien.", False),
        ("Hope", "Hope is lost.", False),
        ("Jean", "They met Jean’s aunt.", True),
        ("Zoë", "They met Zoe.", True),
        ("Мира", "Они видели Миру.", True),
    ],
)
def test_suggestions_and_pages_find_the_same_names(name, text, is_there):
    assert bool(NameFinder([(name, 1)]).find(text)) == is_there
    assert bool(list(Cast([Named(name, "character")]).mentions(text))) == is_there


@pytest.mark.parametrize(
    "forms", ["hire hires hired Hiring", "die dies died dying", "spy spies spy's", "run running"]
)
def test_the_forms_of_a_word_have_one_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


def test_stop_words_are_left_out():
    assert content_stems("She was hiring the guards") == stems("Hire a guard") == {"hire", "guard"}


def test_other_languages_are_stemmed_roughly():
    assert stems("корабль") == stems("корабля")
    assert stems("灯台守") == {"灯台", "台守"}
