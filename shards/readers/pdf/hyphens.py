"""Joining lines. The book's own words decide whether a hyphen at a line's end is a real one."""

import re
from collections import Counter
from itertools import pairwise

from shards.readers.pdf.layout import Fragment, Page
from shards.readers.syntax import CJK

LAST_LETTERS = re.compile(r"[^\W\d_]*$")
FIRST_LETTERS = re.compile(r"[^\W\d_]*")
RUNS_INTO_NEXT = re.compile(r"https?:/\S*/$|[—–](?<=\w.)$")
NO_SPACES = re.compile(rf"[{CJK}]")


class LineJoiner:
    def __init__(self, pages: list[Page]) -> None:
        lines = [fragment.text for page in pages for fragment in page.fragments]
        whole = re.sub(r"\xad\n\S*", "0", "\n".join(lines).lower())
        self.words = {word.strip(".,;:!?()[]“”\"'’") for word in set(whole.split())}
        broken = [_halves(one, other) for one, other in pairwise(lines) if one.endswith("\xad")]
        seen = Counter((head + tail in self.words) for head, tail in broken)
        # A browser or a word processor breaks lines only at hyphens that were already there.
        self.hyphenates = seen[True] * 4 >= seen[False]

    def join(self, lines: list[Fragment]) -> str:
        parts = []
        for above, line in pairwise(fragment.text for fragment in lines):
            if above.endswith(("\xad", "-", "‐")) and above[-2:-1].strip():
                parts.append(above[:-1] + "-" * self._keeps_hyphen(above, line))
            elif (
                NO_SPACES.match(line) or NO_SPACES.match(above[-1]) or RUNS_INTO_NEXT.search(above)
            ):
                parts.append(above)
            else:
                parts.append(f"{above} ")
        return "".join([*parts, lines[-1].text]).replace("\xad", "-") if lines else ""

    def _keeps_hyphen(self, above: str, line: str) -> bool:
        head, tail = _halves(above, line)
        if not head or not tail or (line[0].isupper() and not above[-2].isupper()):
            return True
        if head + tail in self.words:
            return False
        if f"{head}-{tail}" in self.words:
            return True
        both_are_words = head in self.words and tail in self.words
        if self.hyphenates:
            return both_are_words and min(len(head), len(tail)) > 3
        return both_are_words or (len(self.words) > 1000 and tail in self.words)


def _halves(above: str, line: str) -> tuple[str, str]:
    head, tail = LAST_LETTERS.search(above[-40:-1]), FIRST_LETTERS.match(line)
    return head[0].lower() if head else "", tail[0].lower() if tail else ""
