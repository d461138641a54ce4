"""Released functions that were folded into others, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from prose.differences import Piece, abridged, differences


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
