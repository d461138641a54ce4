"""What differs between a note here and in the files, line by line."""

import difflib
from itertools import islice

MOST_LINES = 60
# Comparing takes quadratic time at worst.
LONGEST_COMPARED = 3_000


def differing_lines(here: str, in_files: str) -> list[tuple[str, str]]:
    """Each line that only one side has, marked "here" or "files"."""
    mine, theirs = (
        [line for line in text.split("\n") if line.strip()][:LONGEST_COMPARED]
        for text in (here, in_files)
    )
    changes = islice(difflib.unified_diff(mine, theirs, n=0, lineterm=""), 2, None)
    sides = {"-": "here", "+": "files"}
    return [(sides[line[0]], line[1:]) for line in changes if line[0] in sides][:MOST_LINES]
