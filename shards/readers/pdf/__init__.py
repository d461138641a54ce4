"""PDF to blocks: words, then fragments of lines, columns, paragraphs and tables, and headings."""

from shards.readers.pdf.book import read_pdf

__all__ = ["read_pdf"]
