"""Word files, through mammoth and then the HTML reader.

mammoth sees neither hidden text nor inherited heading styles, so the XML is restyled first.
"""

import io
import re
import zipfile
import zlib
from dataclasses import replace

import mammoth
from lxml import etree

from shards.readers.document import Document, UnreadableFile
from shards.readers.docx_styles import STYLE_MAP, Styles, inline_comments, restyle, strip_decoration
from shards.readers.html import read_html

MOST_MEMBERS = 50_000
MOST_XML_BYTES = 60 * 2**20
TEXT_PART = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
DAMAGED = (
    "This Word file is damaged or incomplete. Open it in Word or LibreOffice, "
    "save a new copy, and upload that."
)
NOT_WORD = (
    "This is an archive or an office file, but not a Word document. "
    "Save it as PDF or Word (.docx), and upload that."
)
# zipfile, lxml and mammoth have no common error for a malformed file.
MALFORMED = (
    *(zipfile.BadZipFile, zlib.error, etree.LxmlError, EOFError, OSError, RuntimeError),
    *(ValueError, LookupError, AttributeError, TypeError, OverflowError),
)


def read_docx(data: bytes) -> Document:
    try:
        converted = mammoth.convert_to_html(
            _restyled(_xml_parts(data)),
            style_map=STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        )
    except MALFORMED as error:
        raise UnreadableFile(DAMAGED) from error
    return replace(read_html(converted.value), format="docx")


def _xml_parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if not any(re.fullmatch(r"word/document\d*\.xml", m.filename) for m in members):
            raise UnreadableFile(NOT_WORD)
        wanted = [m for m in members if m.filename.endswith((".xml", ".rels"))]
        if len(members) > MOST_MEMBERS or sum(m.file_size for m in wanted) > MOST_XML_BYTES:
            raise UnreadableFile(
                f"This Word file unpacks to more than {MOST_XML_BYTES // 2**20} MB of text or "
                f"{MOST_MEMBERS:,} parts. Split it into smaller files, and upload those."
            )
        # Asking for the stated size bounds what a member that lies about it can inflate to.
        return {m.filename: archive.open(m).read(m.file_size) for m in wanted}


def _parse(xml: bytes) -> etree._Element:
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, no_network=True))
    if root.getroottree().docinfo.doctype:
        raise UnreadableFile(DAMAGED)
    return root


def _restyled(parts: dict[str, bytes]) -> io.BytesIO:
    styles = Styles(_parse(parts.get("word/styles.xml", b"<styles/>")))
    comments = _parse(parts.get("word/comments.xml", b"<comments/>"))
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, xml in parts.items():
            if name.startswith("customXml/"):
                continue
            root = _parse(xml)
            if TEXT_PART.fullmatch(name):
                restyle(root, styles)
                inline_comments(root, comments)
                strip_decoration(root)
            archive.writestr(name, etree.tostring(root))
    return file
