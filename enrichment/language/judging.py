"""Which candidates are names, and of what, by heads that `benchmarks.fit_names` fits."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from ai.heads import Head
from enrichment.findings import Named
from enrichment.language.candidates import Candidate
from enrichment.language.evidence import (
    USES_WEIGHED,
    kind_evidence,
    name_evidence,
)
from enrichment.language.grammar.tidying import Span, parsed
from enrichment.language.grammar.words import Word
from enrichment.language.kinds import is_spell, living_kind, settled_kind
from enrichment.language.meanings import PERSONS, PLAINLY, TERMS, is_term, meaning_of
from enrichment.language.senses import FOLDER
from enrichment.language.spans import TOKEN, labelled_spans
from enrichment.text.sentences import Sentence
from prose.words import is_everyday, is_word

NAME = "name"
LEAST_CHANCE = {"capitalised": 0.45, "lower_case": 0.6}


@cache
def head(name: str) -> Head:
    return Head.load(FOLDER / f"names_{name}.npz")


def casing_of(candidate: Candidate) -> str:
    return "lower_case" if candidate.name.islower() else "capitalised"


def small_words_in(sentences: Sequence[Sentence]) -> set[str]:
    return {word for it in sentences for word in TOKEN.findall(it.text) if word.islower()}


def judge_by_heads(
    candidates: Sequence[Candidate], sentences: Sequence[Sentence]
) -> list[Candidate]:
    """The names among English candidates, each with its kind."""
    small_words, names, passed_over = small_words_in(sentences), [], []
    for candidate in filter(is_worth_judging, candidates):
        if not candidate.linked and _is_plainly_no_name(candidate):
            continue
        if not candidate.linked:
            judge = head(casing_of(candidate))
            chances = judge.chances(name_evidence(candidate, small_words))
            candidate.chance = float(chances[judge.labels.index(NAME)])
        if _is_paired(candidate):
            candidate.chance = max(candidate.chance, PLAINLY)
        may_be_shorthand = candidate.name.islower() and len(candidate.name) <= 3  # "abt", "lvl"
        if candidate.chance >= (
            PLAINLY if may_be_shorthand else LEAST_CHANCE[casing_of(candidate)]
        ):
            names.append(candidate)
        else:
            passed_over.append(candidate)
    for name, places in zip(names, places_of(names), strict=True):
        name.is_spell = is_spell(name, places)
        name.kind = _kind_of(name, places)
    return [*names, *_introduced_as_living(passed_over)]


def judge_by_labels(candidates: Sequence[Candidate]) -> list[Candidate]:
    """In another language, the pipeline's word is taken."""
    for candidate in candidates:
        kinds = Counter(
            kind
            for use in candidate.uses
            if use.parse
            for start, _, kind in labelled_spans(use.parse)
            if start == use.start and kind
        )
        candidate.kind = kinds.most_common(1)[0][0] if kinds else "other"
    return list(candidates)


def judge_by_capitals(candidates: Sequence[Candidate], language: str) -> list[Candidate]:
    """With no model, a capital that the sentence did not call for is all that there is to go by."""

    def is_name(candidate: Candidate) -> bool:
        words = TOKEN.findall(candidate.name)
        if language == "de":  # Where every noun has one.
            return len(words) > 1 and candidate.mid_sentence
        if language != "en":
            return candidate.mid_sentence
        is_odd = not all(map(is_word, words)) and not any(map(str.isupper, words))
        return is_odd or (candidate.mid_sentence and not all(map(is_everyday, words)))

    return [it for it in candidates if it.linked or is_name(it)]


def is_worth_judging(candidate: Candidate) -> bool:
    """Spares the heads the everyday words that open sentences, and nouns with an article."""
    if candidate.linked or " " in candidate.name or not is_word(candidate.name):
        return True
    if candidate.name.islower():
        return any(_is_bare(use.sentence.text[: use.start]) for use in candidate.uses)
    if candidate.mid_sentence or not is_everyday(candidate.name):
        return True
    return any(
        token.start == use.start and (token.pos == "PROPN" or token.dep == "nsubj")
        for use in candidate.uses
        if use.parse
        for token in use.parse.tokens
    )


def places_of(names: Sequence[Candidate]) -> list[list[Word]]:
    """Each one's first few words in the trees of its sentences."""
    spans: dict[str, set[Span]] = defaultdict(set)
    for name in names:
        for use in name.uses:
            spans[use.sentence.text].add((use.start, use.end, Named(name.name)))
    texts = [*dict.fromkeys(it.text for name in names for it in name.sentences[:USES_WEIGHED])]
    places: dict[str, list[Word]] = defaultdict(list)
    for words in parsed(texts, [list(spans[text]) for text in texts], "en"):
        for word in words:
            if word.is_name and word.named:
                places[word.named.name].append(word)
    return [places[name.name] for name in names]


def _kind_of(name: Candidate, places: list[Word]) -> str:
    judge = head("kind")
    guess = judge.labels[judge.scores(kind_evidence(name, places)).argmax()]
    return settled_kind(name, places, guess)


def _introduced_as_living(passed_over: Sequence[Candidate]) -> Iterator[Candidate]:
    """An ordinary word is a name after all, if it is said to be someone."""
    words = [
        it
        for it in passed_over
        if not (" " in it.name or is_everyday(it.name) or it.name.endswith("s"))
        and any(use.sentence.text.startswith((" is ", " was "), use.end) for use in it.uses)
        and meaning_of(it.name) not in PERSONS | TERMS
    ]
    for word, places in zip(words, places_of(words), strict=True):
        if kind := next(filter(None, map(living_kind, places)), None):
            word.kind, word.chance = kind, PLAINLY
            yield word


def _is_plainly_no_name(candidate: Candidate) -> bool:
    """By its words alone: "Tuesday", "DEX Saving throws". But Friday may be someone who acts."""
    words = TOKEN.findall(candidate.name)
    if [meaning_of(word) for word in words] == ["folk", "role"]:  # "Elf Ranger"
        befores = (use.sentence.text[: use.start].lower() for use in candidate.uses)
        return not (candidate.acts or any(it.endswith("the ") for it in befores))
    if not all(is_word(word) or word.isupper() for word in words):
        return False
    if any(word.isupper() and len(word) <= 3 and set(word) - set("IVX") for word in words):
        return len(words) > 1 or not candidate.acts
    return is_term(candidate.name) and not candidate.acts


def _is_paired(candidate: Candidate) -> bool:
    """The parser takes "Nogg & Rett" for a firm, which leaves the heads nothing for either."""
    sides = ((it.sentence.text[: it.start], it.sentence.text[it.end :]) for it in candidate.uses)
    is_paired = any(before.endswith(" & ") or after.startswith(" & ") for before, after in sides)
    return is_paired and candidate.name.istitle() and not is_word(candidate.name.split()[-1])


def _is_bare(before: str) -> bool:
    return not before.lower().endswith((" a ", " an ", " the ", "'s "))
