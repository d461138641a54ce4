"""The stretches of a sentence that are written like names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enrichment.language.lexicon import KIND_OF_FOLDER, OPENERS, TITLES, kind_of_noun
from enrichment.text.sentences import Sentence, said_in
from prose.plain import LINK
from prose.wikilinks import WIKILINK
from prose.words import FUNCTION_WORDS, NEGATIONS, NUMBERS, is_everyday, is_word, word_set

MAX_NAME_WORDS = 7
TOKEN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
EMPHASIS = re.compile(r"\*+([^*\n]{2,60})\*+")
PARTICLES = word_set("de du da di del della van von der den al el bin ibn la le")
LINKING_WORDS = PARTICLES | word_set("of the and to in on")
NEVER_IN_A_NAME = (FUNCTION_WORDS | NEGATIONS | OPENERS) - {"will", "may"}
# Between the trades of "the Carpenters', Roofers', and Plaisterers' Guild".
TRADE_LIST_GAP = re.compile(r"['-]?,? (?:and )?")


class Marked(NamedTuple):
    name: str
    is_link: bool
    kind: str | None  # What the folder that it links to implies.


def marked_names(sentence: Sentence) -> Iterator[Marked]:
    """Names that the author linked or emphasised."""
    for markup in (WIKILINK, LINK, EMPHASIS):
        for match in markup.finditer(sentence.raw):
            name = said_in(match[1] if markup is EMPHASIS else match[0]).strip(' "“”.,:')
            words = TOKEN.findall(name)
            is_phrase = markup is EMPHASIS and (
                len(words) < 2 or "," in name or sentence.text.startswith(name)
            )
            if is_phrase or not 0 < len(words) <= MAX_NAME_WORDS or re.search(r"[\d:/#?!(]", name):
                continue
            if name[0].isupper() and all(w[0].isupper() or w in LINKING_WORDS for w in words):
                folders = re.findall(r"(\w+)/", match[0].lower())
                kind = KIND_OF_FOLDER.get(folders[-1]) if folders else None
                yield Marked(name, markup is not EMPHASIS, kind)


def capitalised_spans(text: str) -> Iterator[tuple[int, int]]:
    tokens = list(TOKEN.finditer(text))
    index = 0
    while index < len(tokens):
        if not _is_capitalised(tokens[index][0]):
            index += 1
            continue
        last = index
        while step := _continuation(text, tokens, index, last):
            last += step
        if last - index < MAX_NAME_WORDS:
            end = tokens[last].end() - (2 if tokens[last][0].endswith("'s") else 0)
            yield tokens[index].start(), end
        index = last + 1


def opens_clause(text: str, start: int) -> bool:
    """Whether any word would be capitalised here."""
    before = text[:start].rstrip()
    return not before or before[-1] in '.!?:"“‘|—–-…' or not TOKEN.search(before)


def _is_capitalised(word: str) -> bool:
    bare = word.partition("'")[0]
    is_shouted = word.isupper()
    return word[0].isupper() and not is_shouted and bare.lower() not in NEVER_IN_A_NAME | NUMBERS


def _continuation(text: str, tokens: list[re.Match[str]], first: int, last: int) -> int:
    """How many more tokens belong to the name that runs from `first` to `last`."""
    word = tokens[last][0]
    for step, following in enumerate(tokens[last + 1 : last + 4], start=1):
        if _is_capitalised(following[0]):
            gap = text[tokens[last].end() : following.start()]
            return step if _joins(word, gap, following[0], alone=first == last) else 0
    return 0


def _joins(left: str, gap: str, right: str, *, alone: bool) -> bool:
    is_title = left.lower() in TITLES
    if gap == " ":
        # "Helm's Hall" is one name, but "Rowen's Nibbles" is two.
        return not left.endswith("'s") or is_word(right.removesuffix("'s"))
    if gap == "' " and left.endswith("s"):
        return kind_of_noun(right) is not None
    if gap == ". ":
        return len(left) <= 4 and (is_title or left in ("St", "Mt"))
    if gap.strip() in PARTICLES:
        return True
    if gap in (" of ", " of the "):
        is_common_noun = kind_of_noun(left) is not None or is_everyday(left)
        return is_common_noun and not is_title and (alone or is_word(right))
    if gap == " the ":
        return alone and not is_everyday(left) and is_word(right.partition("-")[0])
    is_trade = left.endswith("r's") or gap[0] in "'-"
    is_next_a_trade = is_word(right.removesuffix("'s").partition("-")[0]) or right.endswith("ers")
    return is_trade and is_next_a_trade and TRADE_LIST_GAP.fullmatch(gap) is not None
