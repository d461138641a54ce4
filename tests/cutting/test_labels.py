import pytest

from shards.cutting import cut
from shards.readers.markdown import read_markdown

CHAPTERS = ["Mill", "Road", "Gate", "Tower", "Crypt"]


def first(text):
    return cut(read_markdown(text))[0]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        ("\n".join(f"{name} ........ {n}" for n, name in enumerate(CHAPTERS)), "contents"),
        ("# Contents\n- Mill\n- Road\n\n# Mill\nOld.\n# Road\nLong.", "contents"),
        ("# Index\n" + "\n".join(f"{name}, 4, 12" for name in CHAPTERS), "index"),
        ("Copyright 2020. All rights reserved.", "licence"),
        ("Th\ufffd m\ufffdll \ufffds \ufffdld and it creaks.", "garbled"),
        ("Wkh rog plll vwdqgv zkhuh wkh ulyhu ehqgv dqg qrergb kdv jurxqg frnq", "garbled"),
        ("The old mill stands where the river bends. " * 3 + "CafÃ© dÃ©cor.", "low_confidence"),
    ],
)
def test_doubtful_passages_are_flagged(text, flag):
    assert flag in first(text).flags


@pytest.mark.parametrize(
    "text",
    [
        "# Chest\n## Contents\nA silver comb, a map and 30 gold pieces.",
        "# Hunting licence\nThe reeve sells one for a crown.",
        "# Index\nThe librarian keeps it in her head.",
        "HD 4 AC 5 1d4/1d4 F8 MV 15 ML 11 XP 400, see https://example.org/xkcdqrstv",
        "Мира живёт в старой башне у реки.",
        "ミラは古い塔に住んでいる。",
    ],
)
def test_ordinary_passages_are_clean(text):
    assert (first(text).flags, first(text).confidence) == ((), 1)


def test_text_after_a_table_of_contents_is_not_part_of_it():
    text = "# Contents\n\nMill 2\n\nRoad 5\n\n" + "The vale lies under snow. " * 10

    found = [(passage.headings, passage.flags) for passage in cut(read_markdown(text))]
    assert found == [(("Contents",), ("contents",)), ((), ())]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("# NPCs\n## Mira\nWatches everything.", "character"),
        ("# Mira\nMira is the captain of the tower guard.", "character"),
        ("# 3. Flooded Cellar\nWater drips.", "location"),
        ("# Goblin\n**Armor Class** 15\n\n**Hit Points** 7", "creature"),
        ("# Frostbrand\nWeapon (longsword), very rare", "item"),
        ("# Factions\n## The Ashen Hand\nSmugglers all.", "faction"),
        ("# Rumours\nThe miller lives.", "clue"),
        ("# Timeline\nThe dam breaks at dawn.", "event"),
        ("# Handout\nCome at dusk.", "document"),
        ("# Falling\nRoll 1d6 damage for each ten feet.", "rule"),
        ("# Long ago\nThe sea covered everything.", "lore"),
    ],
)
def test_a_passage_gets_a_likely_type(text, kind):
    assert first(text).entity_type == kind
