"""Open a PDF, read its pages, and say what is wrong with one that cannot be read."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shards.readers.document import Document, UnreadableFile
from shards.readers.pdf.blocks import write_blocks
from shards.readers.pdf.fragments import clean, read_page
from shards.readers.pdf.furniture import strip_furniture
from shards.readers.pdf.headings import mark_headings, read_outline
from shards.readers.pdf.hyphens import LineJoiner
from shards.readers.pdf.layout import Page, usual_size
from shards.readers.pdf.paragraphs import Flow, measure_leading

MOST_PAGES = 3000
PAGES_NAMED = 12
DAMAGED = (
    "This PDF is damaged or incomplete, and cannot be opened. "
    "Download or export it again, and upload the new copy."
)
ENCRYPTED = (
    "This PDF is encrypted and needs a password. "
    "Open it with the password, save or print a copy without one, and upload that."
)
RUN_OCR = "Run it through text recognition (OCR), for example with OCRmyPDF, and upload the result."


def read_pdf(
    source: bytes | Path, on_progress: Callable[[int, int], None] | None = None
) -> Document:
    """pdfium is not safe among threads: in a server, call this through `isolation`."""
    pages, failed = [], []
    with closing(_open(source)) as pdf:
        count = len(pdf)
        if count > MOST_PAGES:
            raise UnreadableFile(
                f"This PDF has {count:,} pages, and the limit is {MOST_PAGES:,}. "
                "Split it into parts, and upload those."
            )
        for index in range(count):
            try:
                pages.append(read_page(pdf, index))
            except pdfium.PdfiumError:
                failed.append(index + 1)
            if on_progress:
                on_progress(index + 1, count)
        outline, title = read_outline(pdf), _title(pdf)

    body_size = usual_size(fragment for page in pages for fragment in page.fragments)
    strip_furniture(pages, body_size)
    pictures = [page.number for page in pages if page.has_picture and not page.fragments]
    _refuse_if_textless(pages, pictures, failed)
    flow = Flow(measure_leading(pages), body_size)
    for page in pages:
        flow.add_page(page)
    mark_headings(flow.paragraphs, outline, body_size)
    blocks = write_blocks(flow.paragraphs, LineJoiner(pages))
    warnings = [
        *_warning(failed, "could not be read. The file may be damaged there."),
        *_warning(pictures, "had only pictures. Any words in them need text recognition (OCR)."),
    ]
    return Document("pdf", blocks, title, count, warnings)


def bare_text(source: Path) -> str:
    """The words in the order in which they are drawn, many times faster than `read_pdf`."""
    texts = []
    with closing(_open(source)) as pdf:
        for index in range(min(len(pdf), MOST_PAGES)):
            with suppress(pdfium.PdfiumError), closing(pdf[index]) as page:
                texts.append(page.get_textpage().get_text_range())
    return "\n".join(texts)


def _open(source: bytes | Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source)
    except pdfium.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise UnreadableFile(ENCRYPTED if locked else DAMAGED) from error


def _title(pdf: pdfium.PdfDocument) -> str:
    try:
        return clean(" ".join(pdf.get_metadata_value("Title").split()))
    except UnicodeError:
        return ""


def _refuse_if_textless(pages: list[Page], pictures: list[int], failed: list[int]) -> None:
    letters = sum(len(fragment.text) for page in pages for fragment in page.fragments)
    # A scan may carry a stamp or a page number as real text.
    only_stamps = letters < 8 * len(pages) and all(page.has_picture for page in pages)
    if only_stamps or (pictures and not letters):
        raise UnreadableFile(f"This PDF is scanned: its pages are pictures, not text. {RUN_OCR}")
    if failed and not letters:
        raise UnreadableFile(DAMAGED)
    if not letters:
        raise UnreadableFile(
            "This PDF is empty: it holds no text. Export it again, with its text as text "
            "rather than outlines, and upload the new copy."
        )


def _warning(numbers: list[int], what: str) -> list[str]:
    named = ", ".join(map(str, numbers[:PAGES_NAMED]))
    more = f" and {len(numbers) - PAGES_NAMED} more" if len(numbers) > PAGES_NAMED else ""
    return [f"Page{'s' * (len(numbers) > 1)} {named}{more} {what}"] if numbers else []
