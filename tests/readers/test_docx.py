import io
import zipfile

import docx
import pytest
from docx.enum.style import WD_STYLE_TYPE

from shards.readers.document import UnreadableFile
from shards.readers.docx import MOST_XML_BYTES, read_docx
from tests.files import docx_bytes, make_docx


def outline(data):
    return [(block.level, block.text, block.secret) for block in read_docx(data).blocks]


def rewritten(data, change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return file.getvalue()


def test_headings_are_found_under_translated_style_ids():
    data = rewritten(
        make_docx("# Le moulin\n\nIl grince."), lambda _, xml: xml.replace(b"Heading1", b"Titre1")
    )

    assert outline(data) == [(1, "Le moulin", False), (0, "Il grince.", False)]


def test_a_style_based_on_a_heading_is_a_heading():
    document = docx.Document()
    style = document.styles.add_style("Room", WD_STYLE_TYPE.PARAGRAPH)
    style.base_style = document.styles["Heading 2"]
    document.add_paragraph("Cellar", style)

    assert outline(docx_bytes(document)) == [(2, "Cellar", False)]


def test_a_bold_line_is_a_heading_where_there_are_no_others():
    document = docx.Document()
    document.add_paragraph().add_run("Mira").bold = True
    document.add_paragraph("A spy.")

    assert outline(docx_bytes(document)) == [(2, "Mira", False), (0, "A spy.", False)]


@pytest.mark.parametrize("by_style", [False, True])
def test_hidden_runs_are_secret(by_style):
    document = docx.Document()
    style = document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER)
    paragraph = document.add_paragraph("The mayor is kind.")
    run = paragraph.add_run(" He is a vampire.", style)
    (style if by_style else run).font.hidden = True

    assert outline(docx_bytes(document)) == [
        (0, "The mayor is kind.", False),
        (0, "He is a vampire.", True),
    ]


def test_comments_are_secret():
    document = docx.Document()
    paragraph = document.add_paragraph("The mayor is kind.")
    document.add_comment(paragraph.runs, "He is a vampire.")

    assert outline(docx_bytes(document)) == [
        (0, "The mayor is kind.", False),
        (0, "He is a vampire.", True),
    ]


def test_tracked_insertions_stay_and_deletions_go():
    changes = (
        b"</w:r><w:del><w:r><w:delText> old</w:delText></w:r></w:del>"
        b"<w:ins><w:r><w:t>-new</w:t></w:r></w:ins></w:p>"
    )
    data = rewritten(make_docx("Mill"), lambda _, xml: xml.replace(b"</w:r></w:p>", changes))

    assert outline(data) == [(0, "Mill-new", False)]


def test_a_file_that_unpacks_past_the_limit_is_refused():
    padding = b" " * MOST_XML_BYTES
    data = rewritten(make_docx("Mill"), lambda name, xml: xml + padding * ("/document.xml" in name))

    with pytest.raises(UnreadableFile, match="unpacks to more than"):
        read_docx(data)


def test_a_truncated_file_is_called_damaged():
    with pytest.raises(UnreadableFile, match="damaged"):
        read_docx(make_docx("Mill")[:5000])
