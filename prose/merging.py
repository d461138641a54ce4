"""Making an edit of one text in another text that started out the same, sentence by sentence."""

from dataclasses import dataclass
from itertools import groupby

from prose.alignment import Kinship, align
from prose.sameness import squeezed
from prose.splicing import Span, bare_spans, line_end, line_start, without_spans


@dataclass(frozen=True)
class Merge:
    text: str
    clashed: bool  # both had changed one sentence, which is left as the other text has it


class _Version:
    """A text's sentences, and which of them each sentence of the base became."""

    def __init__(self, text: str, base: list[str]) -> None:
        self.text, self.spans = text, bare_spans(text)
        self.sentences = [text[start:end] for start, end in self.spans]
        self.kin = align(base, self.sentences)
        self.heirs = {kin.old: at for at, kin in self.kin.items()}


def merged(base: str, edited: str, other: str, *, adding: bool = True) -> Merge:
    """`other`, with what was reworded, removed and added from `base` to `edited`."""
    if other == edited or (other == base and adding):
        return Merge(edited, clashed=False)
    originals = [base[start:end] for start, end in bare_spans(base)]
    mine, theirs = _Version(edited, originals), _Version(other, originals)
    # Other words in a sentence's place are news, even if the other text has dropped the sentence.
    kept = {kin.old: at for at, kin in mine.kin.items() if kin.kinship != Kinship.IN_ITS_PLACE}
    splices: list[tuple[Span, str]] = []
    clashed = False
    for was, original in enumerate(originals):
        wanted = mine.sentences[kept[was]] if was in kept else ""
        there = theirs.sentences[theirs.heirs[was]] if was in theirs.heirs else ""
        if wanted == original or squeezed(there) == squeezed(wanted):
            continue
        if squeezed(there) == squeezed(original):
            splices.append((theirs.spans[theirs.heirs[was]], wanted))
        else:
            clashed = True
    said = {*map(squeezed, theirs.sentences)} - {*map(squeezed, originals)}
    old = set(kept.values())
    is_new = [at not in old and squeezed(it) not in said for at, it in enumerate(mine.sentences)]
    insertions = [
        _insertion(mine, theirs, list(run))
        for new, run in groupby(range(len(is_new)), is_new.__getitem__)
        if new and adding
    ]
    return Merge(_spliced(other, [*splices, *insertions]), clashed)


def _insertion(mine: _Version, theirs: _Version, run: list[int]) -> tuple[Span, str]:
    """Where a run of new sentences goes in the other text, and with what spacing."""
    text, start, end = mine.text, mine.spans[run[0]][0], mine.spans[run[-1]][1]

    def counterpart(at: int) -> Span | None:
        heir = theirs.heirs.get(mine.kin[at].old) if at in mine.kin else None
        return None if heir is None else theirs.spans[heir]

    gap_above = text[mine.spans[run[0] - 1][1] : start] if run[0] else ""
    if below := counterpart(run[-1] + 1):
        following = mine.spans[run[-1] + 1][0]
        gap_below = text[end:following]
        if not run[0] or gap_below.count("\n") < gap_above.count("\n"):
            if "\n" not in gap_below:
                return (below[0], below[0]), text[start:following]
            at = line_start(theirs.text, below[0])
            return (at, at), text[line_start(text, start) : line_start(text, following)]
    above = next(filter(None, map(counterpart, range(run[0] - 1, -1, -1))), None)
    if above is None:
        return (0, 0), text[line_start(text, start) : end] + "\n\n" * bool(theirs.text)
    at = line_end(theirs.text, above[1]) if "\n" in gap_above else above[1]
    return (at, at), gap_above + text[start:end]


def _spliced(text: str, splices: list[tuple[Span, str]]) -> str:
    """Removals come last, as tidying up after one moves the text around it."""
    parts, removed, done, length = [], [], 0, 0
    for (start, end), new in sorted(splices, key=lambda splice: splice[0]):
        length += start - done
        written = new or text[start:end]
        if not new:
            removed.append((length, length + len(written)))
        parts += [text[done:start], written]
        done, length = end, length + len(written)
    return without_spans("".join(parts) + text[done:], removed)
