import csv
import io

import pytest

from shards.readers.document import UnreadableFile
from tests.transfer.formats.exports import PEOPLE, open_text, read, workbook

ROWS = list(csv.reader(io.StringIO(PEOPLE)))


def saved(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def meaning(content, name="list.csv"):
    return [
        (n.title, n.kind, n.text.lower(), n.aliases, [(f.value, f.visibility) for f in n.fields])
        for n in read(content, name).notes
    ]


def test_each_row_is_an_entity_and_unknown_columns_are_secret():
    zoe, tam = read(PEOPLE, "list.csv").notes

    assert [alias.name for alias in zoe.aliases] == ["Zo", "The Keeper"]
    assert open_text(zoe) == zoe.description == "Keeps the light, alone."
    assert "A wrecker" in zoe.text
    assert [(field.label, field.visibility, len(field.targets)) for field in zoe.fields] == [
        ("Race", "unmarked", 0),
        ("Faction", "unmarked", 1),
        ("Weakness", "secret", 0),
    ]
    assert (tam.title, tam.kind) == ("Señor Tam", "character")


VARIANTS = {
    "semicolons": saved(ROWS, ";"),
    "tabs in utf-16": saved(ROWS, "\t").encode("utf-16"),
    "declared separator": "sep=;\n" + saved(ROWS, ";"),
    "windows encoding": PEOPLE.encode("cp1252"),
    "byte order mark": PEOPLE.encode("utf-8-sig"),
    "old mac line ends": PEOPLE.replace("\n", "\r"),
    "capitals": saved([[f" {cell.upper()} " for cell in ROWS[0]], *ROWS[1:]]),
    "empty rows": saved([[], ROWS[0], [""] * 7, ROWS[1], [], ROWS[2], []]),
    "title": saved([["NPCs"], ["As of spring", "by me"], [], *ROWS], ";"),
    "empty first column": saved([["", *row] for row in ROWS]),
    "total row": PEOPLE + "Total,2\n",
    "pasted from a chat": f"```csv\n{PEOPLE}```\n",
    "workbook": workbook(Sheet1=[["Cast"], [], *ROWS]),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_list_reads_the_same_however_it_was_saved(variant):
    assert meaning(VARIANTS[variant]) == meaning(PEOPLE)


def test_kind_comes_from_a_column_or_the_sheets_name():
    book = workbook(Places=[["Name", "Type"], ["Hale", "Port"], ["Horn", "Item"]])

    assert [note.kind for note in read(book).notes] == ["location", "item"]


def test_a_single_column_is_not_split():
    assert [n.title for n in read("Name\nAnna Bard\nCara\n", "a.csv").notes] == [
        "Anna Bard",
        "Cara",
    ]


def test_a_table_without_names_is_kept_whole_and_the_warning_says_why():
    bundle = read("d6,Weather\n1,Rain\n", "sky.csv")

    assert "no Name column" in bundle.warnings[0]
    assert "| 1 | Rain |" in bundle.notes[0].text


def test_an_unclosed_quotation_mark_is_named():
    with pytest.raises(UnreadableFile, match="row 2 is never closed"):
        read('Name,Age\n"Ann,4\nBo,5\n', "a.csv")
