"""Group neighbouring pieces of text so that an edit moves only the boundaries near it.

Filling passages from the top would shift every boundary after an edit. Instead each gap has a
rank that depends only on the words beside it, and gaps close in that order while the result fits.
"""

import zlib
from collections.abc import Sequence

SHORTEST = 200
USUAL_LIMIT = 1300
LONGEST = 1500


def pack(pieces: Sequence[str], *, gap: int = 0, reserved: int = 0) -> list[range]:
    """Runs of pieces, in order. `gap` is the length of what will join two of them."""
    offsets = [0]
    for piece in pieces:
        offsets.append(offsets[-1] + len(piece) + gap)
    if offsets[-1] + reserved <= USUAL_LIMIT:
        return [range(len(pieces))] if pieces else []
    # Each run is known by its two ends. Gap `at` lies just before piece `at`.
    start_of = list(range(-1, len(pieces)))
    end_of = list(range(1, len(pieces) + 1))

    def close(at: int, *, scraps_only: bool) -> bool:
        start, end = start_of[at], end_of[at]
        before, after = offsets[at] - offsets[start], offsets[end] - offsets[at]
        roomy = _leads_in(pieces[at - 1]) or (scraps_only and min(before, after) < SHORTEST)
        if before + after + reserved > (LONGEST if roomy else USUAL_LIMIT):
            return False
        end_of[start], start_of[end] = end, start
        return True

    gaps = sorted(range(1, len(pieces)), key=lambda at: _rank(pieces[at - 1], pieces[at]))
    gaps = [at for at in gaps if not close(at, scraps_only=False)]
    starts = [0, *sorted(at for at in gaps if not close(at, scraps_only=True))]
    return [range(start, end_of[start]) for start in starts]


def _leads_in(piece: str) -> bool:
    """A caption or "as follows:" belongs with what comes next."""
    piece = piece.rstrip()
    is_caption = len(piece) < 80 and piece.startswith("**") and piece.endswith("**")
    return is_caption or piece.endswith((":", "："))


def _rank(before: str, after: str) -> tuple[bool, int]:
    belongs_above = _leads_in(before) or after.startswith((" ", "\t"))
    return not belongs_above, zlib.crc32(after[:40].encode("utf-8", "replace"))
