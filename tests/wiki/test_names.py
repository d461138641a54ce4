import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaigns.markdown import render_markdown
from knowledge.directory import Directory, Known
from knowledge.linking import NameLinker
from prose.names import NameFinder


def linked(names, text, language="en"):
    finder = NameFinder(((name, at) for at, name in enumerate(names)), language)
    return [text[start:end] for start, end, _ in finder.find(text)]


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["Élodie"], "ÉLODIE, Elodie and the ring d'Élodie", ["ÉLODIE", "Elodie", "Élodie"]),
        (["Mirelle"], "Mirelle's oar, Mirelle’s boat, Mirelles", ["Mirelle", "Mirelle"]),
        (["Mirelle"], "then mirelle left", ["mirelle"]),
        (["Vane", "Mirelle Vane"], "Mirelle Vane met Vane.", ["Mirelle Vane", "Vane"]),
        (["Mirelle Vane"], "Ask Mirelle\n  Vane now", ["Mirelle\n  Vane"]),
        (["Mirelle Vane"], "Ask Mirelle\n\nVane knows", []),
        (["Ada", "Ada"], "Ada rows.", []),
        (["Ada Grey", "Ada Grey", "Ada"], "Ada Grey rows.", []),
        (["Jean", "Luc"], "Jean-Luc met Jean.", ["Jean"]),
        (["Saltmarch"], "an anti-Saltmarch, Saltmarch-born spy", ["Saltmarch"] * 2),
        (["Don", "Brien"], "I said Don't, O'Brien", []),
        (
            ["The Drowned Bell"],
            "At the Drowned Bell. Drowned Bell ale.",
            ["the Drowned Bell", "Drowned Bell"],
        ),
        (["The Watch"], "Watch towers hold the watch. We fear the Watch.", ["the Watch"]),
        (["Red Door"], "a red door, then the red door", ["red door"]),
        (["goblin"], "A goblin. Goblin tracks.", ["goblin", "Goblin"]),
        (["Иван"], "Иван дал Ивану меч Ивана. Иванов ушёл.", ["Иван", "Ивану", "Ивана"]),
        (["Анна Каренина"], "с Анной Карениной", ["Анной Карениной"]),
        (["Чёрная Башня"], "в Черной Башне", ["Черной Башне"]),
        (["Павел"], "у Павла и Па́вел", ["Павла", "Па́вел"]),
        (["Вера"], "Его вера в Веру", ["Веру"]),
        (["アリス", "田中"], "アリスは田中さんとアリストテレスを読む", ["アリス", "田中"]),
        (["リン"], "プリンとリンゴ、リン・メイ", ["リン"]),
        (["민수"], "민수는 김민수", ["민수"]),
    ],
)
def test_names_are_found(names, text, expected):
    assert linked(names, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "They will hope for rain, and mark the day.",
        "Will you come?",
        "Will goblins attack?",
        "Will the gate hold",
        "Will need more rope.",
        "She asked, “Will it hold?”",
        "- Will do.",
        "Hope is a fragile thing.",
        "Hope was lost.",
        "Hope fades.",
        "Hope you like it. Hope so. Hope for the best.",
        "Hope and fear filled the town.",
        "Mark the spot.",
        "Will-o'-the-wisps drift by.",
        "WE WILL WIN",
    ],
)
def test_an_ordinary_word_is_not_claimed(text):
    assert linked(["Will", "Hope", "Mark"], text) == []


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Will drew his sword.", 1),
        ("Hope's ship sank.", 1),
        ("We met Will at noon.", 1),
        ("Will is a smith.", 1),
        ("Will quietly opens the door.", 1),
        ("Hope smiled.", 1),
        ("Hope is the captain's daughter.", 1),
        ("Hope is a member of the Guild.", 1),
        ("Will and Hope left.", 2),
        ("Will, come here!", 1),
        ("Will: Not today.", 1),
        ("Will Hope come?", 1),
        ("Mark was late.", 1),
    ],
)
def test_the_person_still_links(text, count):
    assert len(linked(["Will", "Hope", "Mark"], text)) == count


def test_a_real_name_outranks_another_names_case_form():
    assert NameFinder([("Александр", 1), ("Александра", 2)]).find("Александра") == [(0, 10, 2)]


def test_german_has_a_bare_genitive_and_no_guessing_in_lower_case():
    assert linked(["Mirelle"], "Mirelles Boot, mirelle", "de") == ["Mirelles"]


def test_markdown_links_across_a_line_break_and_in_any_unicode_form():
    linker = NameLinker(Directory([Known(7, 1, "Élodie Vane", "character", (), (7,), (1,))]))

    html = render_markdown(unicodedata.normalize("NFD", "Élodie\nVane `Élodie Vane`"), linker)

    assert html.count("<a ") == 1
    assert "Élodie<br />\nVane</a>" in html


_TEXTS = st.lists(st.sampled_from([*"aW ßİ\n-'\u0301ア.", "Will", "the ", "Иван"]), max_size=12)


@settings(derandomize=True, deadline=None)
@given(st.lists(_TEXTS.map("".join), max_size=4), _TEXTS.map("".join))
def test_mentions_lie_in_the_text_and_never_overlap(names, text):
    found = NameFinder((name, at) for at, name in enumerate(names) if name.strip()).find(text)

    edges = [edge for start, end, _ in found for edge in (start, end)]
    assert edges == sorted(edges)
    assert all(0 <= start < end <= len(text) for start, end, _ in found)
