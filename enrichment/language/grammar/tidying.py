"""Parsing hurried notes, by showing the parser the sentence that a careful writer would have made.

Names become ordinary ones of their kind, and the capital, the full stop and a subject that was
left out are put back. The words that come out stand at their places in the text as written.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, takewhile

from ai.parsing import Parse
from enrichment.findings import PARTY, Named
from enrichment.language.grammar.words import Word
from enrichment.language.pipelines import parse
from prose.names import loose_key
from prose.words import IRREGULAR_PAST

Span = tuple[int, int, Named]

STAND_INS = {
    "character": ("John", "Mary", "David", "Sarah"),
    "creature": ("Rex", "Max"),
    "location": ("London", "Paris"),
    "faction": ("Senate", "Mafia"),
    "item": ("Necklace",),
    "document": ("Bible",),
    "event": ("Olympics",),
}
ANYTHING = ("Jordan", "Morgan")
THE_PARTY = re.compile(
    r"\b(?:the |^(?=party))(?:party|group|heroes|adventurers|players|PCs)\b(?! of\b)", re.I
)
# Dataview's inline field, "[lore:: …]", and a callout's mark.
FIELD = re.compile(r"^\[[\w -]+:: *|^\[![\w|-]+[^\]]*\][+-]? *")
ENDING = re.compile(r"(?:[\s.!…,\]]|[:;]-?[()DP]?)*$")
GLOSS = re.compile(r" *(?:[-–—=]+>?) +(?=(?P<next>\w+))")
LIKE_A_VERB = re.compile(r" ([a-z]+ed\b|[a-z]{3,}s\b)")
OPENING_VERB = ("amod", "csubj", "ROOT", "ccomp", "advcl", "dep")
FINITE = ("VBD", "VBZ", "VBP", "MD")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "expl")


@dataclass(frozen=True, slots=True)
class _Edit:
    start: int
    end: int
    text: str
    named: Named | None = None


def parsed(texts: Sequence[str], spans: Sequence[list[Span]], language: str) -> list[list[Word]]:
    """The words of each text, whose names are at its `spans`."""
    edits = [_edits(text, found, language) for text, found in zip(texts, spans, strict=True)]
    trees = _trees(texts, edits, language)
    if language != "en":
        return trees
    clipped = [n for n, words in enumerate(trees) if _may_lack_subject(words)]
    retried = [_with_subject(edits[n], trees[n][0]) for n in clipped]
    for n, words in zip(clipped, _trees([texts[n] for n in clipped], retried, "en"), strict=True):
        verb = words[0].head
        is_told = verb and verb.index <= 2 and verb.tag in ("VBD", "VBZ")
        if verb and is_told and not (_has_agent(verb) or _only_describes(verb, words, trees[n])):
            trees[n] = words
    rare = {n: swap for n, words in enumerate(trees) if (swap := _unseen_verb(texts[n], words))}
    retried = [_in_order([*edits[n], swap]) for n, swap in rare.items()]
    for n, words in zip(rare, _trees([texts[n] for n in rare], retried, "en"), strict=True):
        for word in words:
            word.lemma = word.lower if word.start == rare[n].start else word.lemma
        trees[n] = words
    for text, words in zip(texts, trees, strict=True):
        _mark_party(text, words)
        _part_objects(words)
    return trees


def _edits(text: str, spans: Iterable[Span], language: str) -> list[_Edit]:
    opening = field.end() if (field := FIELD.match(text)) else 0
    edits = [_Edit(0, opening, "")] if opening else []
    names = [
        span
        for span in sorted(spans, key=lambda span: span[0])
        if span[0] >= opening and loose_key(span[2].name) != loose_key(PARTY.name)
    ]
    for place, (start, end, named) in enumerate(names):
        if edits and start < edits[-1].end:
            continue
        choices = STAND_INS.get(named.kind, ANYTHING)
        if language != "en" and named.kind not in ("character", "location"):
            choices = (text[start:end].split()[-1].capitalize(),)
        edits.append(_Edit(start, end, choices[place % len(choices)], named))
        if language == "en" and text[end : end + 2] == "s ":  # "brams pony"
            edits.append(_Edit(end, end + 1, "'s"))
        if start == opening and language == "en" and (gloss := GLOSS.match(text, end)):
            edits.append(_Edit(end, gloss.end(), link_after(gloss)))
    done = edits[-1].end if edits else 0
    ending = ENDING.search(text, max(done, len(text) - 20))
    if ending and not text[: ending.start()].endswith(("?", '"', "”")):
        edits.append(_Edit(ending.start(), len(text), "."))
    return edits


def link_after(gloss: re.Match[str]) -> str:
    """What the dash means in "Bram - hired us", "Bram - a miller, hired us", "Bram - a miller"."""
    _, *later = (part.split()[:1] for part in gloss.string[gloss.end() :].split(","))
    if is_past(gloss["next"]):
        return " "
    return ", " if any(map(is_past, chain(*later[:1]))) else " is "


def is_past(word: str) -> bool:
    return word.endswith("ed") or word.lower() in IRREGULAR_PAST


def _may_lack_subject(words: list[Word]) -> bool:
    if len(words) < 3 or words[0].named or words[0].pos in ("PRON", "DET", "ADP", "PUNCT", "NUM"):
        return False
    root = next(word for word in words if word.head is None)
    if root is words[0] and root.tag == "VBZ" and root.first("ccomp"):  # "Turns out he lied."
        return False
    is_verb = words[0].tag in ("VBD", "VBN") and words[0].dep in OPENING_VERB
    return (is_verb or not root.first(*SUBJECTS)) and words[0].tag not in ("VBG", "MD", "NNS")


def _with_subject(edits: list[_Edit], first: Word) -> list[_Edit]:
    subject = "He " if first.lower.endswith("s") else "We "
    added = [_Edit(first.start, first.start, subject), _Edit(first.start, first.end, first.lower)]
    return _in_order([*edits, *added])


def _in_order(edits: list[_Edit]) -> list[_Edit]:
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def _unseen_verb(text: str, words: list[Word]) -> _Edit | None:
    """An ordinary verb for a rare one that the parser missed, as it does in "Bram wed Ilse"."""
    opening = list(takewhile(lambda word: word.is_name or word.pos == "CCONJ", words))
    if not opening or any(word.tag in FINITE for word in words):
        return None
    found = LIKE_A_VERB.match(text, opening[-1].end)
    if not found or any(word.is_name and word.start == found.start(1) for word in words):
        return None
    return _Edit(*found.span(1), "attacked" if found[1].endswith("ed") else "attacks")


def _part_objects(words: list[Word]) -> None:
    """The parser reads "gave Oda the Sunblade" as one object with two names."""
    for word in words:
        first = word.head
        if word.dep == "appos" and first and first.head and first.dep in ("dobj", "dative"):
            is_thing = word.named and word.named.kind in ("item", "document")
            if is_thing and first.is_name and first.named and first.named.kind == "character":
                first.children.remove(word)
                first.head.children.append(word)
                first.dep, word.dep, word.head = "dative", "dobj", first.head


def _has_agent(verb: Word) -> bool:
    """ "Crushed by a boulder" lacks more than its subject."""
    return any(it.lower == "by" and it.index == verb.index + 1 for it in verb.children)


def _only_describes(verb: Word, words: list[Word], as_written: list[Word]) -> bool:
    """ "Utterly spent, they went home" has its subject further on."""
    if verb.first("dobj") or not any(it.dep in SUBJECTS for it in words[verb.index :]):
        return False
    is_participle = any(
        it.start == verb.start and it.tag in ("VBN", "JJ") and it.dep == "advcl"
        for it in as_written
    )
    return is_participle or words[verb.index + 1].text == ","


def _trees(texts: Sequence[str], edits: Sequence[list[_Edit]], language: str) -> list[list[Word]]:
    tidied = [_tidied(text, changes) for text, changes in zip(texts, edits, strict=True)]
    parses = parse([tidy for tidy, _ in tidied], language) if texts else []
    return [
        _words(text, found, origins)
        for text, found, (_, origins) in zip(texts, parses, tidied, strict=True)
    ]


def _tidied(text: str, edits: list[_Edit]) -> tuple[str, list[_Edit]]:
    """The text for the parser, and for each of its characters what that stands for."""
    tidy, done = "", 0
    origins: list[_Edit] = []
    for edit in [*edits, _Edit(len(text), len(text), "")]:
        origins += [_Edit(at, at + 1, "") for at in range(done, edit.start)]
        origins += [edit] * len(edit.text)
        tidy += text[done : edit.start] + edit.text
        done = max(done, edit.end)
    return tidy[:1].upper()[:1] + tidy[1:], origins


def _words(text: str, found: Parse, origins: list[_Edit]) -> list[Word]:
    words, quoted = [], False
    for index, token in enumerate(found.tokens):
        first, last = origins[token.start], origins[token.end - 1]
        is_name = last.named is not None
        grammar = (token.lemma.lower(), token.pos, token.tag, token.morph, token.dep)
        word = Word(index, text[first.start : last.end], first.start, last.end, *grammar)
        word.named, word.is_name, word.quoted = last.named, is_name, quoted
        if is_name:
            word.pos, word.tag = "PROPN", "NNP"
        quoted = quoted != (token.text in ('"', "“", "”", "„", "«", "»"))
        words.append(word)
    for word, token in zip(words, found.tokens, strict=True):
        if token.head != word.index:
            word.head = words[token.head]
            word.head.children.append(word)
    return words


def _mark_party(text: str, words: list[Word]) -> None:
    ends = {found.end() for found in THE_PARTY.finditer(text)}
    for word in words:
        if word.end in ends and word.text.isalpha() and not word.named and word.dep != "compound":
            word.named = PARTY
