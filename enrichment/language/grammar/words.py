"""A parsed sentence as a tree of words, each of which knows its place in the text as written."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from enrichment.findings import Named

NOUNS = ("NOUN", "PROPN")
RELATIVES = ("WP", "WDT")


@dataclass(eq=False, slots=True)
class Word:
    """A whole name is one word. One that the writer left out has no width.

    `named` is also set for a pronoun that stands for someone, and `guessed` if that is only the
    likeliest of several. `stands_for` is the noun that a pronoun means, if that is no name.
    """

    index: int
    text: str
    start: int
    end: int
    lemma: str
    pos: str
    tag: str
    morph: str
    dep: str
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)
    named: Named | None = None
    is_name: bool = False
    guessed: bool = False
    stands_for: "Word | None" = field(default=None, repr=False)
    quoted: bool = False

    @property
    def lower(self) -> str:
        return self.text.lower()

    @property
    def is_common_noun(self) -> bool:
        return self.pos in NOUNS and not self.named

    def below(self, *deps: str) -> "list[Word]":
        return [child for child in self.children if child.dep in deps]

    def first(self, *deps: str) -> "Word | None":
        return next(iter(self.below(*deps)), None)

    def subtree(self) -> "list[Word]":
        found = [self]
        for word in found:
            found += word.children
        return sorted(found, key=lambda word: word.index)

    def listed(self) -> "list[Word]":
        """It, and those that "and" joins to it."""
        found = [self]
        for word in found:
            found += [it for it in word.below("conj", "cd", "cj") if it.pos not in ("VERB", "AUX")]
        return [word for word in found if word.pos != "CCONJ"]

    def prepositions(self) -> "Iterator[tuple[str, Word]]":
        """Each preposition below it, with its object. "Out of" is one."""
        for word in self.below("prep", "dative"):
            inner = word if word.first("pobj") else word.first("prep")
            if (
                inner
                and word.tag != "VBG"
                and word.lower != "except"
                and (noun := inner.first("pobj"))
            ):
                yield word.lower if inner is word else f"{word.lower} {inner.lower}", noun

    def name(self) -> Named | None:
        """Who it clearly is: by name, by a pronoun, or as in "a smith called Bram"."""
        if self.named:
            return None if self.guessed else self.named
        beside = self.below("appos")
        for verb in self.below("acl"):
            beside += verb.below("oprd")
        if self.dep == "appos" and self.head:
            beside.append(self.head)
        return next((it.named for it in beside if it.is_name), None)


def names_of(words: list[Word]) -> tuple[Named, ...]:
    found = (it.name() for word in words for it in word.listed())
    return tuple(dict.fromkeys(filter(None, found)))
