"""Builders of PDF and Word files for tests."""

import io

import docx
from fpdf import FPDF

HEADING_SIZES = {1: 20, 2: 15, 3: 13}


def _heading_level(paragraph):
    return len(paragraph) - len(paragraph.lstrip("#"))


def new_pdf():
    """An A4 document measured in points, whose text may be anything in Windows-1252."""
    pdf = FPDF(unit="pt", format="A4")
    pdf.core_fonts_encoding = "windows-1252"
    pdf.set_margins(60, 70)
    pdf.set_font("Times", size=11)
    return pdf


def make_pdf(*pages, outline=False, password=None):
    """Each page is a string of paragraphs between blank lines; `#` to `###` start a heading."""
    pdf = new_pdf()
    if password:
        pdf.set_encryption(owner_password=password, user_password=password)
    for page in pages:
        pdf.add_page()
        for paragraph in filter(None, map(str.strip, page.split("\n\n"))):
            level, words = _heading_level(paragraph), paragraph.lstrip("# ")
            size = HEADING_SIZES.get(level, 11)
            pdf.set_font("Times", "B" if level else "", size)
            if level and outline:
                pdf.start_section(words, level - 1, strict=False)
            pdf.multi_cell(0, size * 1.25, words, align="L")
            pdf.ln(9)
    return bytes(pdf.output())


def make_scanned_pdf():
    from PIL import Image

    pdf = new_pdf()
    pdf.add_page()
    pdf.image(Image.new("L", (60, 80), 200), x=0, y=0, w=pdf.w, h=pdf.h)
    return bytes(pdf.output())


def docx_bytes(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def make_docx(text):
    """Paragraphs between blank lines; `#` to `###` start a heading."""
    document = docx.Document()
    for paragraph in filter(None, map(str.strip, text.split("\n\n"))):
        if level := _heading_level(paragraph):
            document.add_heading(paragraph.lstrip("# "), level)
        else:
            document.add_paragraph(paragraph)
    return docx_bytes(document)
