"""Put back together what typesetting took apart: loose lines, drop caps and bullets."""

from itertools import pairwise

from shards.readers.pdf.layout import BULLETS, MARKER, Fragment, as_line, rows_of

# In ems.
LOOSEST_GAP = 1.8
MOST_DOTS = 200


def mend(
    fragments: list[Fragment], dots: list[tuple[float, float]], page_text: str
) -> list[Fragment]:
    with_capitals = _with_drop_caps_attached(_with_loose_lines_mended(fragments), page_text)
    return _with_markers_attached(with_capitals, dots)


def _with_loose_lines_mended(fragments: list[Fragment]) -> list[Fragment]:
    """Justified text has wide gaps too, but the lines above or below run across them."""
    mended = fragments[:1]
    for index, after in enumerate(fragments[1:], start=1):
        before = mended[-1]
        if abs(before.y - after.y) < 1 and 0 < after.left - before.right < LOOSEST_GAP * after.size:
            near = [f for f in (*mended[-4:], *fragments[index : index + 10]) if _is_near(f, after)]
            end = max(f.right for f in near if abs(f.y - after.y) < 1)
            others = [f for f in near if abs(f.y - after.y) >= 1]
            is_prose = after.text[0].islower() or any(abs(f.right - end) < 1.5 for f in others)
            if is_prose and any(f.left < before.right < after.left < f.right for f in others):
                mended[-1] = as_line([before, after])
                continue
        mended.append(after)
    return mended


def _is_near(one: Fragment, other: Fragment) -> bool:
    return one.size == other.size and abs(one.y - other.y) < 1.45 * other.size


def _with_drop_caps_attached(fragments: list[Fragment], page_text: str) -> list[Fragment]:
    capitals = [f for f in fragments if f.size > 16 and len(f.text) == 1 and f.text.isupper()]
    for capital in capitals[:20]:
        beside = [
            f
            for f in fragments
            if f.size * 1.7 < capital.size
            and -0.5 * capital.size < f.left - capital.right < 1.5 * f.size
            and capital.y - capital.size < f.y < capital.y + 0.6 * f.size
        ]
        if not beside:
            continue
        first = min(beside, key=lambda f: f.y)
        word = first.text.split()[0].lower()
        # "A" and "I" may be words, if what follows them is a word elsewhere on the page.
        apart = capital.text in "AI" and page_text.lower().split().count(word) > 1
        first.prepend(capital.text + " " * apart, capital.left)
        for fragment in beside:
            fragment.left = capital.left
        fragments = [f for f in fragments if f is not capital]
    return fragments


def _with_markers_attached(
    fragments: list[Fragment], dots: list[tuple[float, float]]
) -> list[Fragment]:
    """Bullets and numbers, which may be drawn apart from their items, or not be text at all."""
    for x, y in dots if len(dots) < MOST_DOTS else []:
        for f in fragments:
            if 0 < f.y - y < 0.7 * f.size and 0 < f.left - x < 2 * f.size:
                if f.text[0] not in BULLETS:
                    f.prepend("• ", x)
                break
    if not any(len(f.text) < 5 and MARKER.fullmatch(f"{f.text} ") for f in fragments):
        return fragments
    for row in rows_of(fragments):
        for marker, item in pairwise(row):
            # A dash is also what tables put in an empty cell.
            reach = 2.5 if MARKER.fullmatch(marker.text) else 1.2 * (marker is row[0])
            if (
                MARKER.fullmatch(f"{marker.text} ")
                and 0 < item.left - marker.right < reach * item.size
            ):
                item.prepend(f"{marker.text} ", marker.left)
                marker.text = ""
    return [fragment for fragment in fragments if fragment.text]
