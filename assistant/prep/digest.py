"""Choosing, without a model, the few sentences that tell a long account."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from assistant.answers.wording import stems
from assistant.prep.lines import Line

USUAL_SENTENCE, LONG_SENTENCE, FRAGMENT = 22, 38, 6  # in words
# A sentence with this share of its words in another adds nothing to it.
REPEATED = 0.6

_NAME = re.compile(r"(?<=[^\s.!?\"“] )[A-ZÀ-Þ]\w+")
# Taken out of its paragraph, such a sentence has lost what it points at.
_LEANING = re.compile(
    r"\W*(?:he|she|it|its|his|her|they|their|this|that|these|those|there|but|and|so|then|also|both"
    r"|however|one|another|instead|otherwise)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:he|she|they|him|them|it)\b", re.I)
_OUTCOME = re.compile(
    r"\b(?:learn(?:ed|t)|found|discovered|revealed|agreed?|promised|offered|hired|decided|warned"
    r"|killed|died|defeated|escaped|fled|rescued|captured|arrested|stole|met|arrived|attacked"
    r"|confessed|betrayed|accepted|refused|gave|won|lost|told|explained|asked)\b",
    re.I,
)
_SPEECH = re.compile(r"[\"“”«»]")


def digest(lines: Sequence[Line], words: int) -> list[Line]:
    """All of them if they fit. Otherwise the best of each stretch, so that the end is told too."""
    total = sum(line.words for line in lines)
    if total <= words:
        return list(lines)
    said = [stems(line.text) for line in lines]
    counts = Counter(stem for each in said for stem in each)
    scores = [_score(line, each, counts) for line, each in zip(lines, said, strict=True)]
    wanted = max(1, words // USUAL_SENTENCE)
    stretches: list[list[int]] = [[] for _ in range(wanted)]
    passed = 0
    for at, line in enumerate(lines):
        stretches[passed * wanted // total].append(at)
        passed += line.words

    best = [max(stretch, key=scores.__getitem__) for stretch in stretches if stretch]
    chosen: list[int] = []
    for at in sorted(best, key=lambda at: (at not in (best[0], best[-1]), -scores[at])):
        fits = sum(lines[it].words for it in (*chosen, at)) <= words * 1.2
        if not chosen or (fits and not repeats(lines[at], [lines[it] for it in chosen])):
            chosen.append(at)
    return [lines[at] for at in sorted(chosen)]


def repeats(line: Line, others: Sequence[Line]) -> bool:
    own = stems(line.text)
    return any(len(own & stems(other.text)) >= REPEATED * len(own) for other in others)


def _score(line: Line, said: set[str], counts: Counter[str]) -> float:
    """High for a sentence that stands by itself, names people, and says what came of something."""
    text = line.text
    centrality = sum(math.log(counts[stem]) for stem in said) / max(len(said), FRAGMENT)
    return (
        centrality
        + 0.35 * min(len(set(_NAME.findall(text))), 4)
        + 0.7 * min(len(_OUTCOME.findall(text)), 2)
        - 2.0 * bool(_LEANING.match(text))
        - 0.2 * len(_PRONOUN.findall(text))
        - 1.0 * bool(_SPEECH.search(text))
        - 0.4 * text.count("(")
        - 2.0 * (text.count("(") != text.count(")") or text[0].islower() or text.endswith(":"))
        - 2.0 * (line.words < FRAGMENT)
        - 0.06 * max(0, line.words - LONG_SENTENCE)
    )
