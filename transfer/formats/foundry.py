"""Foundry VTT journal entries, from version 9 on."""

import html
import re
from pathlib import PurePosixPath

from shards.readers.document import UnreadableFile
from transfer.formats.bundle import Bundle, Note
from transfer.formats.loose_json import Record, number, record, records, string
from transfer.formats.markup import clean_name, linked_markdown, paragraphs, wikilink
from transfer.formats.sessions import date_in, named_session_number
from transfer.formats.vocabulary import KINDS, look_up

ENRICHER = re.compile(
    r"(?:(@|&amp;|&)(\w{1,30})\[([^\[\]]{0,300})\]|\[\[/?([^\[\]]{0,300})\]\])(?:\{([^{}]{0,300})\})?"
)
INHERIT, OBSERVER = -1, 2


def is_journal(data: Record) -> bool:
    is_old = "content" in data and bool(data.keys() & {"flags", "permission"})
    return "name" in data and (isinstance(data.get("pages"), list) or is_old)


def read_journals(entries: list[tuple[str, Record]]) -> Bundle:
    """Read entries together, given with their paths, so that links between them survive.

    Each page is a note, in a folder named after its entry, where the GM can say what kind of
    thing the pages are. An entry with a single page is one note.
    """
    names: dict[str, str] = {}
    for _, entry in entries:
        pages = _pages(entry)
        names[_identity(entry)] = _name(pages[0] if len(pages) > 1 else entry)
        names |= {_identity(page): _name(page if len(pages) > 1 else entry) for page in pages}
    names.pop("", None)

    def write_link(found: re.Match[str]) -> str:
        sign, document, address, roll, label = (html.unescape(g or "") for g in found.groups())
        if sign != "@":
            return label or address or roll.partition(" ")[2] or roll
        target = address.split("#")[0]
        last = target.split(" ")[0].rpartition(".")[2]
        if last in names:
            return wikilink(names[last], label)
        by_name = document == "JournalEntry" and not re.fullmatch("[A-Za-z0-9]{16}", target)
        return wikilink(target, label) if by_name else label or "(a link in Foundry)"

    bundle = Bundle(["Foundry journal"])
    for path, entry in entries:
        pages = _pages(entry)
        for page in pages:
            with bundle.skipping(f"{path}: {_name(page)}"):
                content = string(record(page.get("text")).get("content"))
                caption = string(record(page.get("image")).get("caption"))
                text = paragraphs([linked_markdown(content, ENRICHER, write_link), caption])
                if not text:
                    raise UnreadableFile("This page has no text. Foundry exports no pictures.")
                bundle.notes.append(_note(path, entry, page, text, is_book=len(pages) > 1))
    return bundle


def _note(path: str, entry: Record, page: Record, text: str, *, is_book: bool) -> Note:
    title = _name(page if is_book else entry)
    folders = [*PurePosixPath(path).parent.parts, *([_name(entry)] if is_book else [])]
    key = f"{_identity(entry) or _name(entry)}#{_identity(page) or _name(page)}"
    note = Note(key, title, text, folder="/".join(folders), date=date_in(title))
    kinds = (look_up(KINDS, folder) for folder in reversed(folders))
    is_session = named_session_number(title) is not None
    note.kind = "session" if is_session else next(filter(None, kinds), "")
    entry_access, page_access = _access(entry, 0), _access(page, INHERIT)
    if INHERIT < page_access < OBSERVER:
        note.visibility = "secret"
    elif entry_access >= OBSERVER:
        note.visibility = "public"
    return note


def _pages(entry: Record) -> list[Record]:
    pages = sorted(records(entry.get("pages")), key=lambda page: number(page.get("sort")))
    return pages or [{"name": entry.get("name"), "text": {"content": entry.get("content")}}]


def _name(document: Record) -> str:
    return clean_name(string(document.get("name"))) or "Untitled"


def _identity(document: Record) -> str:
    source = record(record(document.get("_stats")).get("exportSource"))
    return string(document.get("_id")) or string(source.get("uuid")).rpartition(".")[2]


def _access(document: Record, default: int) -> float:
    rights = record(document.get("ownership") or document.get("permission"))
    return number(rights.get("default"), default)
