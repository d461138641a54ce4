import textwrap

import pypdfium2 as pdfium
import pytest

from shards.readers.document import UnreadableFile
from shards.readers.pdf import read_pdf
from shards.readers.pdf.fragments import clean
from tests.files import make_pdf, make_scanned_pdf, new_pdf

MILL = (
    "The old mill stands where the river bends, and nobody has ground corn in it since the "
    "miller walked into the water one winter night and left his boots on the bank. Its wheel "
    "still turns when the moon is full, though the race has long been dry."
)
ROAD = (
    "Beyond the bridge a sunken road climbs through the beeches to a gate that the shepherds "
    "will not open after dark, for they say that something on the far side counts the flock "
    "and always finds one sheep too many. Nobody has gone up to look."
)


def lines(text, x, y, width=48, size=11):
    wrapped = textwrap.wrap(text, width)
    return [(x, y + index * size * 1.2, line, size) for index, line in enumerate(wrapped)]


def drawn(*pages):
    """Each page is a list of (x, y, text, size?, style?), drawn in that order."""
    pdf = new_pdf()
    for page in pages:
        pdf.add_page()
        for x, y, text, *font in page:
            pdf.set_font("Times", "".join(font[1:]), font[0] if font else 11)
            pdf.text(x, y, text)
    return bytes(pdf.output())


def texts(data):
    return [block.text for block in read_pdf(data).blocks]


@pytest.mark.parametrize("outline", [False, True])
def test_headings_paragraphs_and_pages(outline):
    data = make_pdf(f"# Vale\n\n## Mill\n\n{MILL}\n\n{ROAD}", f"## Road\n\n{ROAD}", outline=outline)

    assert [(b.level, b.text, b.page) for b in read_pdf(data).blocks] == [
        (1, "Vale", 1),
        (2, "Mill", 1),
        (0, MILL, 1),
        (0, ROAD, 1),
        (2, "Road", 2),
        (0, ROAD, 2),
    ]


@pytest.mark.parametrize("order", ["by column", "by line", "right first"])
def test_two_columns_are_read_in_order_however_they_were_drawn(order):
    left, right = lines(MILL, 60, 150), lines(ROAD, 310, 150)
    body = {
        "by column": left + right,
        "by line": sorted(left + right, key=lambda line: line[1]),
        "right first": right + left,
    }[order]

    assert texts(drawn([(200, 110, "The Vale of Two Rivers", 20), *body])) == [
        "The Vale of Two Rivers",
        MILL,
        ROAD,
    ]


@pytest.mark.parametrize("parts", [(MILL, ROAD, MILL), (f"{MILL} {ROAD}", "A last line of prose.")])
def test_three_columns_or_a_short_one_are_read_in_order_when_drawn_by_line(parts):
    page = [line for at, text in enumerate(parts) for line in lines(text, 50 + 170 * at, 100, 32)]

    assert texts(drawn(sorted(page, key=lambda line: line[1]))) == list(parts)


def test_a_box_set_in_from_its_column_does_not_hide_the_gutter():
    page = [*lines(MILL, 60, 150), (310, 150, "Read this out."), *lines(ROAD, 322, 175)]

    assert texts(drawn(page)) == [MILL, "Read this out.", ROAD]


def test_a_paragraph_runs_on_past_running_heads_and_page_numbers():
    wrapped = textwrap.wrap(f"{MILL} {ROAD}", 48)
    pages = [
        [
            (60, 40, "The Vale" if number % 2 else f"{number} Chapter One", 9),
            *lines(" ".join(wrapped[number * 3 - 3 : number * 3]), 60, 120),
            (290, 800, f"Page {number} of 4", 9),
        ]
        for number in (1, 2, 3, 4)
    ]

    assert texts(drawn(*pages)) == [f"{MILL} {ROAD}"]


def test_headings_and_sentences_at_the_top_of_every_page_are_not_running_heads():
    pages = [[(60, 50, f"Room {n}", 16, "B"), (60, 90, f"It holds {n} rats.")] for n in (1, 2, 3)]
    plain = [[(60, 40, f"Room {n} holds a key"), (60, 70, f"And {n} rats.")] for n in (7, 3, 5)]

    assert texts(drawn(*pages))[::2] == ["Room 1", "Room 2", "Room 3"]
    assert texts(drawn(*plain))[::2] == [f"Room {n} holds a key" for n in (7, 3, 5)]


def test_hyphens_are_dropped_unless_the_book_spells_the_word_with_one():
    page = [
        (60, 100, "A half-orc keeps the gate of the old under-"),
        (60, 113, "croft, and there is always another half-"),
        (60, 126, "orc asleep behind him."),
    ]

    assert texts(drawn(page)) == [
        "A half-orc keeps the gate of the old undercroft, and there is always another half-orc "
        "asleep behind him."
    ]


def test_a_drop_cap_rejoins_its_word():
    first, second, *rest = lines(MILL[1:], 60, 100)
    page = [(60, 113, "T", 32), (81, *first[1:]), (81, *second[1:]), *rest]

    assert texts(drawn(page)) == [MILL]


def test_a_margin_note_follows_its_paragraph():
    body, note = lines(MILL, 60, 100, 70), lines("The boots are still there.", 440, 113, 16, 8)

    assert texts(drawn(body[:2] + note + body[2:])) == [MILL, "> The boots are still there."]


def test_a_table_keeps_its_rows_and_wrapped_cells():
    page = [
        *[(60, 100, "d6", 11, "B"), (120, 100, "Encounter", 11, "B"), (300, 100, "Mood", 11, "B")],
        *[(60, 127, "1–3"), (120, 118, "Wolves that circle"), (120, 136, "the camp")],
        *[(300, 127, "Hungry"), (60, 160, "4–6"), (120, 160, "A pedlar"), (300, 160, "Lost")],
    ]

    assert texts(drawn(page)) == [
        "| d6 | Encounter | Mood |\n| --- | --- | --- |\n"
        "| 1–3 | Wolves that circle the camp | Hungry |\n| 4–6 | A pedlar | Lost |"
    ]


def test_a_tight_table_with_a_tall_cell_keeps_its_rows():
    page = [
        *[(60, 100, "Roll", 11, "B"), (86, 100, "Event", 11, "B")],
        *[(60, 114, "1–10"), (88, 114, "Eels")],
        *[(60, 134, "11"), (88, 128, "A verger asks for"), (88, 140, "the next service")],
    ]

    assert texts(drawn(page))[0].split("\n")[2:] == [
        "| 1–10 | Eels |",
        "| 11 | A verger asks for the next service |",
    ]


def test_a_letter_spaced_title_is_closed_up():
    places = {"S": 60, "U": 75, "N": 93, "G": 118, "O": 136, "D": 154}
    page = [(x, 100, letter, 18) for letter, x in places.items()]

    assert texts(drawn([*page, *lines(MILL, 60, 130)])) == ["SUN GOD", MILL]


def test_labels_with_room_after_them_are_not_a_table():
    page = [
        *[(60, 100, "Range:", 11, "B"), (100, 100, "Sight")],
        *[(60, 113, "Target:", 11, "B"), (102, 113, "One creature")],
    ]

    assert texts(drawn(page)) == ["**Range:** Sight", "**Target:** One creature"]


def test_lists_and_stat_lines_stay_apart():
    page = [
        *[(60, 100, "Armor Class", 11, "B"), (125, 100, "15")],
        *[(60, 113, "Hit Points", 11, "B"), (110, 113, "7 (2d6)")],
        *[(60, 140, "•"), (78, 140, "Dagger"), (60, 153, "•"), (78, 153, "Sling")],
    ]

    assert texts(drawn(page)) == [
        "**Armor Class** 15",
        "**Hit Points** 7 (2d6)",
        "- Dagger\n- Sling",
    ]


def test_text_that_looks_like_markdown_stays_text():
    page = [(60, 100, "# of rats: 2*3*4 <b> [a](b)")]

    assert texts(drawn(page)) == [r"\# of rats: 2\*3\*4 \<b> [a\](b)"]


def test_a_page_turned_on_its_side_is_read():
    pdf = new_pdf()
    pdf.add_page()
    with pdf.rotation(90, 300, 400):
        for x, y, text, _ in lines(MILL, 100, 300):
            pdf.text(x, y, text)

    assert texts(bytes(pdf.output())) == [MILL]


def test_a_secret_heading_covers_its_section():
    data = make_pdf(f"## Mill\n\n{MILL}\n\n## GM Notes\n\n{ROAD}\n\n## Road\n\n{ROAD}")

    assert [b.secret for b in read_pdf(data).blocks] == [False, False, True, True, False, False]


def test_only_harmless_variants_of_characters_are_folded():
    assert clean("ＳＴＲ ﬁre ⽂ ½ m²") == "STR fire 文 ½ m²"


def joined(*files):
    pdf = pdfium.PdfDocument.new()
    for file in files:
        pdf.import_pages(pdfium.PdfDocument(file))
    return pdf


def test_a_scanned_page_is_a_warning(tmp_path):
    joined(make_pdf(MILL), make_scanned_pdf()).save(tmp_path / "mixed.pdf")

    document = read_pdf(tmp_path / "mixed.pdf")

    assert [block.text for block in document.blocks] == [MILL]
    assert document.warnings[0].startswith("Page 2 had only pictures")


def test_a_broken_page_is_a_warning():
    head, _, tail = make_pdf(MILL, ROAD).rpartition(b"/Type /Page\n")

    document = read_pdf(head + b"/Type /Oops\n" + tail)

    assert [block.text for block in document.blocks] == [MILL]
    assert document.warnings[0].startswith("Page 2 could not be read")


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (make_scanned_pdf, "scanned.*OCR"),
        (lambda: make_pdf(MILL, password="open sesame"), "encrypted.*password"),
        (lambda: make_pdf(""), "empty"),
        (lambda: make_pdf(MILL)[:300], "damaged.*again"),
        (lambda: make_pdf(*[""] * 3001), "3,001 pages.*3,000"),
    ],
)
def test_an_unreadable_pdf_names_its_cause(build, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_pdf(build())
