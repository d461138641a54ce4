"""Which sentences a sub-agent has yet to read.

Sentences are compared by their words, wherever they stand. So moving, rewrapping, joining or
splitting paragraphs is no change, and neither is new markup or a corrected typo.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, groupby

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from enrichment.text.sentences import Sentence
from prose.words import PRONOUNS, is_everyday, is_negation, is_number, is_word, word_set

MAX_TYPO_EDITS = 6
# Comparing every new sentence with every vanished one is only worth it for an edit.
MAX_COMPARISONS = 4_000_000
SLIPS = [
    word_set(group)
    for group in (
        "their there they're",
        "its it's",
        "your you're",
        "to too",
        "then than",
        "a an",
        "lead led",
        "lose loose",
        "form from",
        "of off",
        "were where",
        "whose who's",
        "affect effect",
        "rouge rogue",
    )
]


def unread_sentences(sentences: Sequence[Sentence], seen: Iterable[str]) -> list[Sentence]:
    """`seen` holds the `words` of each sentence read so far, once for each time that it stood."""
    seen = list(seen)
    unmatched = Counter(words.casefold() for words in seen)
    new = [sentence for sentence in sentences if not _take(unmatched, sentence.words)]
    gone = [words for words in seen if _take(unmatched, words)]
    if not gone or len(new) * len(gone) > MAX_COMPARISONS:
        return new
    by_length = defaultdict(list)
    for words in gone:
        by_length[words.count(" ")].append(words)
    return [
        sentence
        for sentence in _not_merely_recut(new, gone)
        if not _corrects_typos(sentence.words, by_length)
    ]


def _take(stock: Counter[str], words: str) -> bool:
    key = words.casefold()
    if stock[key] == 0:
        return False
    stock[key] -= 1
    return True


def _not_merely_recut(new: list[Sentence], gone: list[str]) -> list[Sentence]:
    """Drop the runs of sentences whose letters were there before, with other breaks in them."""
    letters = [words.casefold().replace(" ", "") for words in gone]
    stream = "".join(letters)
    breaks = {0, *accumulate(map(len, letters))}
    kept = []
    for _, pairs in groupby(enumerate(new), key=lambda pair: pair[1].position - pair[0]):
        run = [sentence for _, sentence in pairs]
        joined = "".join(sentence.words for sentence in run).casefold().replace(" ", "")
        start = stream.find(joined)
        if not (start in breaks and start + len(joined) in breaks):
            kept += run
    return kept


def _corrects_typos(words: str, gone_by_length: dict[int, list[str]]) -> bool:
    new = words.split()
    if any(_undoubled(old) == words for old in gone_by_length.get(len(new), [])):
        return True
    near = process.extract(
        words,
        gone_by_length.get(len(new) - 1, []),
        scorer=DamerauLevenshtein.distance,
        processor=str.casefold,
        score_cutoff=MAX_TYPO_EDITS,
    )
    return any(
        all(
            before.casefold() == after.casefold() or _is_typo(before, after, opens=place == 0)
            for place, (before, after) in enumerate(zip(old.split(), new, strict=True))
        )
        for old, _, _ in near
    )


def _undoubled(words: str) -> str:
    return " ".join(word for word, _ in groupby(words.split()))


def _is_typo(before: str, after: str, *, opens: bool) -> bool:
    if any(word[0].isupper() for word in (before, after)) and not (opens and is_everyday(after)):
        return False  # A name.
    before, after = before.casefold(), after.casefold()
    if any({before, after} <= group for group in SLIPS):
        return True
    if before.replace("'", "") == after.replace("'", ""):
        return True
    if any(
        is_number(word) or is_negation(word) or word in PRONOUNS
        for word in (before, after)
        if is_word(word) or not word.isalpha()
    ) and (is_word(before) or not before.isalpha()):
        return False
    # "hired" and "fired" are both words; and in a script without spaces a "word" is a clause.
    if (is_word(before) and is_word(after)) or after.upper() == after:
        return False
    return DamerauLevenshtein.distance(before, after) <= (2 if len(after) >= 7 else 1)
