"""Where the sentences end in a long line that has no full stops, by a head over its parse."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from zlib import crc32

import numpy as np

from ai.heads import Head
from enrichment.language.grammar.tidying import SUBJECTS, Span, parsed
from enrichment.language.grammar.words import Word
from enrichment.language.senses import FOLDER

HEAD_FILE = FOLDER / "run_ons.npz"
LONG_LINE_WORDS = 30
SHORTEST_WORDS = 3
FEATURES = 2048
LEAST_CHANCE = 0.5


def is_run_on(text: str) -> bool:
    """A writer who uses capitals may well have meant a long sentence."""
    longest = LONG_LINE_WORDS * (1 if text[:1].islower() else 2)
    return text.count(" ") >= longest and not text.rstrip('"”)]').endswith(".")


def sentence_spans(text: str, names: list[Span]) -> list[tuple[int, int]]:
    (words,) = parsed([text], [names], "en")
    head = _head()
    chances = head.chances(gap_features(words))[:, head.labels.index("end")]
    starts = [0, len(words)]
    for index in np.argsort(-chances):
        if chances[index] < LEAST_CHANCE or index in starts:
            continue
        before, after = (
            max(it for it in starts if it < index),
            min(it for it in starts if it > index),
        )
        is_clear = all(map(_is_sentence, (words[before:index], words[index:after])))
        if is_clear and text[words[index].start - 1] == " ":
            starts.append(int(index))
    offsets = [0, *(words[index].start for index in sorted(starts)[1:-1]), len(text) + 1]
    return [(start, end - 1) for start, end in pairwise(offsets)]


def _is_sentence(words: list[Word]) -> bool:
    return len(words) >= SHORTEST_WORDS and any(it.pos in ("VERB", "AUX") for it in words)


def gap_features(words: Sequence[Word]) -> np.ndarray:
    """A row for the gap before each word."""
    rows = np.zeros((len(words), FEATURES), dtype=np.float32)
    opens: list[list[str]] = [[] for _ in words]
    for word in words:
        if word.head is None or word.dep in SUBJECTS or word.first(*SUBJECTS):
            opens[word.subtree()[0].index].append(word.dep)
    edge = ["", "", ""]
    tags = [*edge, *(word.tag for word in words), *edge]
    forms = [*edge, *(_form(word) for word in words), *edge]
    for index, word in enumerate(words):
        at = index + len(edge)
        traits = [f"{step} {tags[at + step]}" for step in range(-2, 4)]
        traits += [f"form {step} {forms[at + step]}" for step in (-1, 0, 1)]
        traits += [f"{step} {tags[at + step : at + step + 2]}" for step in (-2, -1, 0)]
        traits += [f"dep {word.dep}", f"after {words[index - 1].dep}"]
        traits += [f"opens {dep}" for dep in opens[index]]
        traits += [f"opens {dep} after {words[index - 1].pos}" for dep in opens[index]]
        rows[index, [crc32(trait.encode()) % FEATURES for trait in traits]] = 1
    return rows


def _form(word: Word) -> str:
    return word.pos if word.pos in ("NOUN", "PROPN", "VERB", "ADJ", "NUM") else word.lower


@cache
def _head() -> Head:
    return Head.load(HEAD_FILE)
