import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shards.cutting import cut
from shards.readers.document import UnreadableFile
from shards.readers.sniffing import read_file
from tests.files import make_docx, make_pdf

TEXT = "# Mill\n\nIt creaks all night long."
FILES = {
    "pdf": make_pdf(TEXT, TEXT, outline=True),
    "docx": make_docx(TEXT),
    "html": b"<!DOCTYPE html><h1>Mill</h1><p>It creaks all night long.</p>",
    "markdown": TEXT.encode("utf-16"),
}
SYNTAX = [
    *("%%", "<!--", "-->", "```", "ad-gm", "> ", "[!secret]", "- ", "# ", "Secrets", "---", "|"),
    *("\n", "\n\n", "\t", " ", "a", "**", ":", "[[", "]]", "\\", "\0", "`", "&#0;", "&#xD800;"),
    *("<p>", "</p>", "<table>", "<tr>", "<td colspan=2>", "<ol start=²>", "<li>", "<pre>", "<h1>"),
    *("<div class=secret>", "</div>", "<a href='https://www.google.com/url?['>", "<html>", "<br>"),
]
seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize("kind", FILES)
@pytest.mark.parametrize("name", ["notes", "notes.txt", "NOTES.MD"])
def test_content_decides_whatever_the_name(kind, name):
    document = read_file(FILES[kind], name)

    assert document.format == kind
    assert [block.text for block in document.blocks[:2]] == ["Mill", "It creaks all night long."]


def test_plain_text_is_cut_at_lines_that_stand_alone():
    text = "Chapter 1: Vale\n\nOld Mill\n\nIt creaks.\n\nSECRETS\nHe lives.\n\nTHE ROAD\nGo on."

    found = cut(read_file(text.encode(), "vale.txt"))

    assert [(p.headings[1:], p.text, p.secret) for p in found] == [
        (("Old Mill",), "It creaks.", False),
        (("SECRETS",), "He lives.", True),
        (("THE ROAD",), "Go on.", False),
    ]


@pytest.mark.parametrize(
    ("old", "new"), [(" ", "\xa0"), ("\n", " \r\n"), ("Mill", "\x1b[32mMill\x1b[0m")]
)
def test_what_editors_leave_behind_changes_nothing(old, new):
    text = f"{TEXT}\n- Rats\n- Flour"

    assert read_file(text.replace(old, new).encode(), "a.md") == read_file(text.encode(), "a.md")


def test_an_indented_paragraph_of_plain_text_is_not_code():
    assert read_file(b"\tIt creaks.", "mill.txt").blocks[0].text == "It creaks."


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.pdf", "empty"),
        (b" \r\n", "a.txt", "empty"),
        (b"\x89PNG\r\n\x1a\n", "a.pdf", "picture"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.docx", "password"),
        (b"{\\rtf1 Mill}", "a.doc", "RTF"),
        (b"PK\x05\x06" + bytes(18), "a.docx", "not a Word document"),
        (b"<html><body>Please log in</body></html>", "a.pdf", "Download it again"),
        (b"Not what it says it is", "a.pdf", "not a PDF"),
    ],
)
def test_what_cannot_be_read_is_named(data, name, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read_file(data, name)


def assert_read_or_refused(data, name):
    with contextlib.suppress(UnreadableFile):
        for passage in cut(read_file(data, name)):
            assert passage.text.strip()
            assert b"\0" not in "".join((passage.text, *passage.headings)).encode()


@seeded
@given(st.binary(max_size=200))
def test_any_bytes_are_read_or_refused(data):
    assert_read_or_refused(data, "notes.txt")


@seeded
@given(st.lists(st.sampled_from(SYNTAX), max_size=30), st.sampled_from(["a.md", "a.html"]))
def test_any_markup_is_read_or_refused(parts, name):
    assert_read_or_refused("".join(parts).encode(), name)


@pytest.mark.parametrize("kind", ["pdf", "docx"])
@settings(seeded, max_examples=40)
@given(random=st.randoms(use_true_random=False))
def test_any_damage_is_read_or_refused(kind, random):
    data = bytearray(FILES[kind])
    for _ in range(random.randint(1, 8)):
        data[random.randrange(len(data))] = random.randrange(256)

    assert_read_or_refused(bytes(data), f"notes.{kind}")
