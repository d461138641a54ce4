"""Choosing, without a model, the few sentences that tell a long account."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from statistics import median

from assistant.prep.lines import Line
from prose.stems import stems

USUAL_SENTENCE, LONG_SENTENCE, FRAGMENT = 28, 38, 6  # in words
# A sentence with this share of its words in another adds nothing to it.
REPEATED = 0.6
# What a sentence loses for each one already chosen from the same stretch of the account.
CROWDING = 1.0
CANDIDATES, SLACK = 300, 15

_NAME = re.compile(r"(?<=[^\s.!?\"“] )[A-ZÀ-Þ]\w+")
# Taken out of its paragraph, such a sentence has lost what it points at.
_LEANING = re.compile(
    r"\W*(?:he|she|it|its|his|her|they|their|this|that|these|those|there|but|and|so|then|also|both"
    r"|however|one|another|instead|otherwise)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:he|she|they|him|them|it)\b", re.I)
_OUTCOME = re.compile(
    r"\b(?:learn(?:ed|t|s)|f(?:ound|inds)|discover(?:ed|s)|reveal(?:ed|s)|agree[ds]?|promise[ds]"
    r"|hire[ds]|decide[ds]|warn(?:ed|s)|cautioned|kill(?:ed|s)|die[ds]|dead|defeat(?:ed|s)|fled"
    r"|escape[ds]|rescue[ds]|capture[ds]|arrest(?:ed|s)|stole|met|meets|attack(?:ed|s)|missing"
    r"|confess(?:ed|es)|betray(?:ed|s)|accept(?:ed|s)|refuse[ds]|won|lost|told|tells|begged|heard"
    r"|explain(?:ed|s)|introduce[ds]|confirm(?:ed|s)|admit(?:ted|s)|shared|mentioned|rumou?rs?"
    r"|earn(?:ed|ing|s)|plans?|threaten(?:ed|s))\b",
    re.I,
)
# Getting from one scene to the next.
_PASSAGE_OF_TIME = re.compile(
    r"\b(?:headed|walk(?:ed)?|set out|their way|(?:his|her|their) leave|farewell|good-?bye"
    r"|returned|resumed|breakfast)\b",
    re.I,
)
_SPEECH = re.compile(r"[\"“”«»]")


def digest(lines: Sequence[Line], words: int) -> list[Line]:
    """All of them if they fit. Otherwise the best, spread out so that the end is told too."""
    total = sum(line.words for line in lines)
    if total <= words:
        return list(lines)
    scores, stretches = _scores(lines), max(1, words // USUAL_SENTENCE)
    starts = accumulate((line.words for line in lines), initial=0)
    stretch_of = [start * stretches // total for start in starts]
    waiting = sorted(range(len(lines)), key=lambda at: -scores[at])[:CANDIDATES]
    chosen: list[int] = []
    enough = median(scores)
    used: Counter[int] = Counter()
    while waiting and words >= FRAGMENT:
        at = max(waiting, key=lambda at: scores[at] - CROWDING * used[stretch_of[at]])
        waiting.remove(at)
        fits = lines[at].words <= words + SLACK and scores[at] >= enough
        if not chosen or (fits and not repeats(lines[at], [lines[it] for it in chosen])):
            chosen.append(at)
            used[stretch_of[at]] += 1
            words -= lines[at].words
    return [lines[at] for at in sorted(chosen)]


def repeats(line: Line, others: Sequence[Line]) -> bool:
    own = stems(line.text)
    return any(
        len(own & said) >= REPEATED * min(len(own), max(len(said), FRAGMENT))
        for said in (stems(other.text) for other in others)
    )


def _scores(lines: Sequence[Line]) -> list[float]:
    """High for a sentence that stands by itself, brings someone in, and says what came of it."""
    said = [stems(line.text) for line in lines]
    counts = Counter(stem for each in said for stem in each)
    met: set[str] = set()
    scores = []
    for line, own in zip(lines, said, strict=True):
        text, names = line.text, set(_NAME.findall(line.text))
        recurring = sum(counts[stem] > 1 for stem in own) / max(len(own), FRAGMENT)
        is_broken = text.count("(") != text.count(")") or text[0].islower() or text.endswith(":")
        scores.append(
            1
            + 0.6 * recurring
            + 0.4 * min(len(names - met), 3)
            + 0.15 * min(len(names), 3)
            + 0.9 * min(len(_OUTCOME.findall(text)), 2)
            - 0.6 * len(_PASSAGE_OF_TIME.findall(text))
            - 1.8 * bool(_LEANING.match(text))
            - 0.1 * len(_PRONOUN.findall(text))
            - 0.6 * bool(_SPEECH.search(text))
            - 0.3 * text.count("(")
            - 2.0 * (is_broken or line.words < FRAGMENT)
            - 0.04 * max(0, line.words - LONG_SENTENCE)
        )
        met |= names
    return scores
