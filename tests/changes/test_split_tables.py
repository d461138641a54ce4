"""A table with a doubtful column is two passages, and a change of one leaves the other whole."""

import pytest

from shards.cutting import cut_markdown
from shards.cutting.split_tables import with_split_tables_edited
from shards.models import Shard
from tests.making import make_source
from tests.scenes.reading import known_to

TABLE = """| Name | Role | Secret |
| --- | --- | --- |
| Odo | ferryman | wererat |
| Brin | innkeeper | spy |"""
NOTE = f"They live at the ford.\n\n{TABLE}"


@pytest.mark.parametrize(
    ("word", "sentences", "left", "told"),
    [
        (
            "ferryman",
            ["| Odo | ferryman |"],
            NOTE.replace("ferryman", ""),
            ["ford", "Brin"],
        ),
        (
            "ferryman",
            ["They live at the ford.", "| Brin | innkeeper |"],
            TABLE.replace("innkeeper", ""),
            ["Odo"],
        ),
        ("ferryman", None, TABLE.replace("innkeeper", "").replace("ferryman", ""), []),
        ("wererat", ["| Odo | wererat |"], NOTE.replace("wererat", ""), ["ford", "Odo", "Brin"]),
        (
            "wererat",
            None,
            "They live at the ford.\n\n| Name | Role |\n| --- | --- |\n"
            "| Odo | ferryman |\n| Brin | innkeeper |",
            ["ford", "Odo", "Brin"],
        ),
    ],
    ids=["an open row", "with prose", "all that is open", "a doubtful row", "the column"],
)
def test_a_retraction_takes_only_its_own_cells_until_undone(
    api, campaign, word, sentences, left, told
):
    source = make_source(campaign, NOTE)
    api.post(f"/sources/{source.pk}/reveal", datasets=["main"])
    before = {who: known_to(campaign, who) for who in ("party", "gm")}
    shard = Shard.unfiltered.get(source=source, content__text__contains=word)

    api.post(f"/shards/{shard.pk}/retract", **{"sentences": sentences} if sentences else {})

    read = known_to(campaign, "party")
    assert api.get(f"/sources/{source.pk}")["text"].strip() == left
    assert [it for it in ("ford", "Odo", "Brin", "wererat", "spy") if it in read] == told
    api.post(f"/changes/{api.get('/changes')['changes'][0]['id']}/undo")
    assert api.get(f"/sources/{source.pk}")["text"] == NOTE
    for who, text in before.items():
        assert sorted(known_to(campaign, who).split("\n")) == sorted(text.split("\n"))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("innkeeper", "brewer", TABLE.replace("innkeeper", "brewer")),
        ("Odo", "Otto", TABLE.replace("Odo", "Otto")),
        (
            "| Brin | innkeeper |",
            "| Wen | priest |",
            TABLE.replace("innkeeper", "") + "\n| Wen | priest |  |",
        ),
        ("ferryman |", "ferryman | tall |", None),
    ],
)
def test_an_edit_of_the_open_half_keeps_each_secret_with_its_owner(old, new, expected):
    half = cut_markdown(TABLE)[0].text

    edited = with_split_tables_edited(TABLE, half, half.replace(old, new))

    assert (edited and edited[0]) == expected
