"""All that a source shows about a possible name, as numbers for the heads in `judging`.

A name's own words count only by their sort of meaning, so the heads cannot learn any by heart.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from math import log

import numpy as np

from ai.parsing import Parse
from enrichment.language.candidates import Candidate, Use
from enrichment.language.epithets import epithets_of
from enrichment.language.grammar.words import Word
from enrichment.language.senses import MEANING, vector_of
from enrichment.language.spans import TOKEN, opens_clause
from prose.words import FUNCTION_WORDS, is_everyday, is_word

USES_WEIGHED = 5
WORDS_BEFORE, WORDS_AFTER = 3, 3
# Against the other evidence, each piece of which is between 0 and 1.
SETTING_WEIGHT = 2.0
MEANING_WEIGHT = 2.0
LABELS = ("PERSON", "ORG", "GPE", "LOC", "FAC", "NORP", "PRODUCT", "WORK_OF_ART", "EVENT", "DATE")
TAGS = ("NNP", "NNPS", "NN", "NNS", "JJ", "VB", "RB", "UH")
BESIDE = ("DET", "ADP", "VERB", "AUX", "ADJ", "NOUN", "PROPN", "PRON", "PUNCT", "PART", "NUM")
DEPS = ("nsubj", "nsubjpass", "dobj", "pobj", "poss", "appos", "conj", "compound", "oprd", "ROOT")


def name_evidence(candidate: Candidate, small_words: Collection[str]) -> np.ndarray:
    """On whether it is a name. `small_words` are those that the source has in lower case."""
    words = _words(candidate)
    facts = [
        candidate.mid_sentence,
        min(log(len(candidate.uses)), 2),
        all(word.lower() in small_words for word in words),
        candidate.name.isupper(),
        len(candidate.name) < 4,
    ]
    uses = candidate.uses[:USES_WEIGHED]
    return np.concatenate([facts, _wording(candidate), np.mean([*map(_use, uses)], axis=0)])


def kind_evidence(candidate: Candidate, places: Sequence[Word]) -> np.ndarray:
    """On what it names. `places` are its words in the sentences' trees."""
    nouns = [epithet.noun for word in places for epithet in epithets_of(word)]
    nouns += [
        noun
        for word in places
        if word.dep == "nsubj" and word.head and word.head.lemma == "be"
        for noun in word.head.below("attr")
        if noun.is_common_noun
    ]
    modified = [it.head for it in places if it.dep in ("compound", "nmod") and it.head]
    uses = candidate.uses[:USES_WEIGHED]
    roles = [[word.dep == dep for dep in DEPS] for word in places] or [[False] * len(DEPS)]
    return np.concatenate(
        [
            _wording(candidate),
            2 * _meanings(noun.lemma for noun in nouns),
            _meanings(noun.lemma for noun in modified if noun.is_common_noun),
            np.mean(roles, axis=0),
            [2 * any(map(is_plural_subject, places))],
            np.mean([*map(_use, uses)], axis=0),
        ]
    )


def is_plural_subject(word: Word) -> bool:
    verb = word.head and (word.head.first("aux", "auxpass") or word.head)
    is_alone = word.dep.startswith("nsubj") and len(word.listed()) == 1
    return bool(verb and is_alone and (verb.tag == "VBP" or verb.lower == "were"))


def _words(candidate: Candidate) -> list[str]:
    return TOKEN.findall(candidate.name) or [candidate.name]


def _meanings(phrases: Iterable[str]) -> np.ndarray:
    chances = [MEANING.chances(phrase.lower()) for phrase in phrases]
    return MEANING_WEIGHT * (np.mean(chances, axis=0) if chances else 0 * MEANING.chances("a"))


def _wording(candidate: Candidate) -> np.ndarray:
    name, words = candidate.name, _words(candidate)
    bare = [
        word.removesuffix("'s") for word in words if word.lower() not in FUNCTION_WORDS
    ] or words
    head = _words(Candidate(name.partition(" of ")[0]))[-1]
    is_several, is_english = len(words) > 1, all(map(is_word, bare))
    facts = [
        is_several,
        len(words) > 3,
        " of " in name,
        "'s " in name or "s' " in name,
        head.endswith("s"),
        is_word(head),
        is_english,
        is_english and is_several,
        not any(map(is_word, bare)),
        all(map(is_everyday, bare)),
        all(map(is_everyday, bare)) and not is_several,
    ]
    return np.concatenate(
        [
            facts,
            _meanings([name] if is_english and is_several else []),
            _meanings([name] if is_english and not is_several else []),
            _meanings([] if is_english else [name]),
            _meanings([head] if is_several and is_word(head) else []),
            _meanings([words[0]] if is_several and is_word(words[0]) else []),
        ]
    )


def _use(use: Use) -> np.ndarray:
    assert use.parse is not None
    text = use.sentence.text
    before, after = text[: use.start].lower(), text[use.end :]
    opens = opens_clause(text, use.start)
    facts = [
        opens,
        opens and not TOKEN.search(after),
        opens and after.startswith(":"),
        bool(re.search(r"\bthe \W?$", before)) or use.written.lower().startswith("the "),
        bool(re.search(r"\ban? \W?$", before)),
        after.startswith("'"),
        bool(re.match(r"\W{0,3}\d", after)),
    ]
    return np.concatenate([facts, _tagging(use, use.parse), SETTING_WEIGHT * _setting(use)])


def _tagging(use: Use, parse: Parse) -> list[bool]:
    tokens = parse.tokens
    inside = [at for at, it in enumerate(tokens) if it.start < use.end and it.end > use.start]
    inside = inside or [len(tokens) - 1]
    last = tokens[inside[-1]]
    head = next((at for at in reversed(inside) if tokens[at].head not in inside), inside[-1])
    entities = [it for it in parse.entities if it.start < use.end and it.end > use.start]
    before = tokens[inside[0] - 1].pos if inside[0] else ""
    following = tokens[inside[-1] + 1 : inside[-1] + 2]
    after, verb = (following[0].pos, following[0].tag) if following else ("", "")
    deps = {it.dep for at, it in enumerate(tokens) if it.head == head and at < inside[0]}
    return [
        bool(entities),
        *(any(it.label == label for it in entities) for label in LABELS),
        *(last.tag == tag or (tag == "VB" and last.pos == "VERB") for tag in TAGS),
        *(tokens[head].dep == dep for dep in DEPS),
        *(dep in deps for dep in ("det", "poss", "amod", "nummod")),
        *(before == pos for pos in BESIDE),
        *(after == pos for pos in BESIDE),
        # "The Lanterns have", as against "Ilse has" and "Ilse and Bram have".
        *([verb == "VBP", verb == "VBZ"] if before != "CCONJ" else [False, False]),
    ]


def _setting(use: Use) -> np.ndarray:
    """The meaning of the words around it, with every name left out."""
    text = use.sentence.text
    before = text[: use.start].split(" ")[-WORDS_BEFORE - 1 :]
    after = text[use.end :].split(" ")[: WORDS_AFTER + 1]
    around = f"{' '.join(before)}_{' '.join(after)}"
    masked = TOKEN.sub(lambda word: "y" if _may_be_a_name(word[0]) else word[0].lower(), around)
    return vector_of(masked.replace("_", "x"))


def _may_be_a_name(word: str) -> bool:
    return not is_word(word) or (word[0].isupper() and not is_everyday(word))
