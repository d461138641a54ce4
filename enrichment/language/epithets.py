"""The common nouns that a sentence puts beside a name, which say what it is."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from enrichment.language.grammar.words import Word
from enrichment.language.senses import vector_of

BEFORE_A_NOUN = ("det", "amod", "compound", "nmod", "poss", "nummod")
AFTER_A_NOUN = ("prep", "relcl", "acl")
SETTLEMENT, ALIKE = "city, town, village, kingdom", 0.55


class Epithet(NamedTuple):
    """`words` are the noun's whole phrase, without the name."""

    noun: Word
    words: list[Word]


def epithets_of(name: Word) -> Iterator[Epithet]:
    """As in "Bram, a miller", "his son, Bram", "a boy called Bram" and "the city of Kest"."""
    for noun in name.below("appos"):
        # In "Ilse and Bram, the miller" it is Bram's, wherever the parser hangs it.
        between = (it for it in name.subtree() if name.index < it.index < noun.index)
        is_nearest = not any(it.is_name and it.dep != "poss" for it in between)
        listed = [it for it in (*name.below("conj"), *noun.below("conj")) if it.index > noun.index]
        is_in_a_list = not all(map(_is_second_role, listed))
        if noun.is_common_noun and noun.index > name.index and is_nearest and not is_in_a_list:
            yield Epithet(noun, phrase_of(noun))
    if above := _noun_above(name):
        yield Epithet(above, [it for it in phrase_of(above, after=False) if it is not name])
    titles = [it for it in name.below("compound", "nmod") if it.is_common_noun]
    if titles and titles[-1].index == name.index - 1:
        before = (it for child in name.below(*BEFORE_A_NOUN) for it in child.subtree())
        yield Epithet(titles[-1], sorted(before, key=lambda word: word.index))


def phrase_of(noun: Word, *, after: bool = True) -> list[Word]:
    """A noun with what describes it, as far as that runs without a break."""
    parts = [it for it in noun.children if it.index < noun.index and it.dep in BEFORE_A_NOUN]
    if after:
        parts += noun.below(*AFTER_A_NOUN)
        parts += [it for it in noun.below("conj") if _is_second_role(it)]
    kept = {noun, *(word for part in parts for word in part.subtree())}
    first, last = (ends(word.index for word in kept) for ends in (min, max))
    between = [word for word in noun.subtree() if first <= word.index <= last]
    return list(takewhile(lambda it: it in kept or it.pos in ("PUNCT", "CCONJ"), between))


def _is_second_role(noun: Word) -> bool:
    """As in "a smuggler and poet", but not "a cook and a boy"."""
    return noun.pos in ("NOUN", "ADJ") and not noun.named and not noun.first("det", "poss")


def _noun_above(name: Word) -> Word | None:
    above = name.head
    noun = above.head if above else None
    if above and name.dep == "appos":
        noun = above
    elif above and noun and above.lower == "of":
        # "The owner of Kest" is someone else, and "the streets of Kest" only a part.
        is_whole = noun.tag == "NN" and vector_of(noun.lemma) @ vector_of(SETTLEMENT) > ALIKE
        noun = noun if is_whole and not name.first("det") else None
    elif above and above.lower == "as" and noun and noun.lemma == "know":
        noun = noun.head if noun.dep == "acl" else None
    elif not (above and above.dep == "acl" and above.tag == "VBN" and name.dep == "oprd"):
        return None
    return noun if noun and noun.is_common_noun and noun.index < name.index else None
