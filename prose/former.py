"""Released functions that were folded into others, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from prose.differences import Piece, abridged, differences
from prose.names import NameFinder, name_key
from prose.quotes import find_quote
from prose.spellings import without_article
from prose.wikilinks import wikilinks_in

T = TypeVar("T")


class NameIndex(Generic[T]):
    def __init__(self, entries: Iterable[tuple[str, T]]) -> None:
        listed = list(entries)
        self._values = [value for _, value in listed]
        self._finder = NameFinder(
            (without_article(name.strip()), self._values.index(value)) for name, value in listed
        )

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        return ((start, end, self._values[at]) for start, end, at in self._finder.find(text))


def locate(quote: str, text: str) -> tuple[int, int] | None:
    return find_quote(text, quote)


def changes(old: str, new: str) -> list[Piece]:
    pieces = differences(old, new)
    return abridged(pieces) or pieces


def runs(old: str, new: str) -> list[tuple[str, str]]:
    fates = {"same": "same", "removed": "gone", "added": "new"}
    pieces = abridged(differences(f"{old.rstrip()}\n", f"{new.rstrip()}\n"))
    return [(fates[kind], text) for kind, text in pieces]


def differing_lines(here: str, in_files: str) -> list[tuple[str, str]]:
    mine, theirs = (
        dict.fromkeys(line for line in text.split("\n") if line.strip())
        for text in (here, in_files)
    )
    return [
        *(("here", line) for line in mine if line not in theirs),
        *(("files", line) for line in theirs if line not in mine),
    ]


def telltale_links(texts: Iterable[str]) -> list[tuple[str, str]]:
    """The name and label of each [[name|label]] whose label hides where it leads."""
    links = {link for text in texts for link in wikilinks_in(text)}
    return sorted((name, label) for name, label in links if name_key(label) not in name_key(name))
