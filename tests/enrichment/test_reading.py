import pytest

from enrichment.cast import Cast
from enrichment.findings import PARTY, Named
from enrichment.language.reading import read
from enrichment.language.senses import DEED, SENSES, TIE
from enrichment.rules import former
from tests.enrichment.briefings import sentences

ODA, PELL, QUEEN = (Named(it, "character", id=1) for it in ("Oda", "Pell", "Queen Ysolde"))
CAST = Cast([ODA, PELL, QUEEN, Named("Bram", "character", id=2)])


def last_of(*texts):
    return read(texts, CAST.mentions)[-1]


def test_a_clause_says_who_did_what_to_whom_whatever_its_voice():
    for text in ("oda robbed pell", "Pell was robbed by Oda."):
        (clause,) = last_of(text).clauses
        assert (clause.who, clause.verb, clause.whom) == ((ODA,), "rob", (PELL,))


@pytest.mark.parametrize(
    ("text", "mood"),
    [
        ("oda managed to kill pell", "asserted"),
        ("We learned that Oda killed Pell.", "asserted"),
        ("Oda did not kill Pell.", "negated"),
        ("Oda nearly killed Pell.", "negated"),
        ("Oda failed to kill Pell.", "negated"),
        ("oda wants to kill pell", "planned"),
        ("Oda will kill Pell.", "planned"),
        ("If Oda kills Pell, we leave.", "planned"),
        ("The cook claims that Oda killed Pell.", "said"),
        ('"Oda killed Pell," the cook whispered.', "said"),
        ("Did Oda kill Pell?", "asked"),
    ],
)
def test_a_clause_is_asserted_only_if_it_is_said_to_be_so(text, mood):
    assert [it.mood for it in last_of(text).clauses if it.verb == "kill"] == [mood]


@pytest.mark.parametrize(
    "text",
    [
        "pell drowned",
        "oda beheaded pell",
        "Pell was found dead.",
        "turns out pell is dead!!!!",
        "Oda cut off Pell's head.",
        "Oda drowned Pell",
        "RIP Pell.",
        "r.i.p. pell, we hardly knew you",
        "Pell - Gnome Bard - Dead",
        "Pell (deceased)",
    ],
)
def test_a_death_is_known_by_its_meaning(text):
    assert [it.named for it in last_of(text).deaths] == [PELL]


@pytest.mark.parametrize(
    "text",
    [
        "Oda stabbed Pell.",
        "Pell died laughing.",
        "Pell drowned his sorrows.",
        "Pell's mother died.",
        "Oda killed Pell's horse.",
        "Pell swam.",
        "Pell was mortified.",
        "We carried Pell, who was badly concussed.",
        "The guild ostracized Pell.",
        "Oda drowned Pell in paperwork.",
        "RIP Pell's hat.",
        "rip Pell apart",
        "Pell - Gnome Bard - Missing",
        "Pell - Gnome Bard - dead?",
    ],
)
def test_what_only_sounds_like_a_death_is_none(text):
    assert last_of(text).deaths == []


def test_the_wordings_that_show_it_goes_by_meaning_are_among_no_examples():
    listed = {it for sense in (DEED, TIE) for phrases in sense.examples.values() for it in phrases}

    assert not listed & {"wed", "move to", "behead someone"}


def test_a_pronoun_is_a_mention_only_where_it_is_clear():
    assert last_of("Pell came in.", "Oda hit him and we ran").named == [ODA, PELL, PARTY]
    assert last_of("Pell and Bram talked.", "He left.").named == []
    assert last_of("Queen Ysolde came in.", "He left.").named == []
    assert last_of("Pell came in.", 'Oda said "we know him".').named == [ODA]


@pytest.mark.parametrize(
    "text", ["", "!!!", "[lore:: ]", "pell -", "ß \ud800 pell", "a: ?", "we " * 400]
)
def test_anything_can_be_read(text):
    reading = last_of(text)

    assert (reading.ties, reading.deaths, reading.handovers, reading.promises) == ([], [], [], [])


@pytest.mark.parametrize("sense", SENSES, ids=lambda sense: sense.name)
def test_each_head_was_fitted_on_the_examples_beside_it(sense):
    """If not, run `benchmarks.fit_senses`."""
    for label, phrases in sense.examples.items():
        assert label in {sense.of(phrase) or "none" for phrase in phrases[:3]}


def test_the_released_shapes_still_read():
    (sentence,) = sentences("She hired Pell.")

    slotted = former.read(sentence, CAST, QUEEN)

    assert (slotted.text, slotted.spell(slotted.text)) == (
        "⟦0⟧ hired ⟦1⟧.",
        "Queen Ysolde hired Pell.",
    )
    assert former.VERBS["hire"] == ("works_for", True)
    assert former.phrase_kind("a dark tavern by the docks") == "location"
    assert not former.is_asserted("Maybe Oda left.", 6)
