"""The stretches of a sentence that may be names. `judging` says which of them are."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from ai.parsing import Parse, Token
from enrichment.language.grammar.words import NOUNS
from enrichment.language.marks import MAX_NAME_WORDS
from enrichment.language.meanings import PERSONS, THINGS, meaning_of
from prose.words import FUNCTION_WORDS, IRREGULAR_PAST, NEGATIONS, is_everyday, is_word

TOKEN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*")
CONTRACTION = re.compile(r"(?<=\w)'(?:s|d|ll|ve|re|m)$|(?<=[a-z]{3})-[a-z-]{4,}$")
# Between the trades of "the Carpenters', Roofers', and Plaisterers' Guild".
TRADE_LIST_GAP = re.compile(r"['-]?,? (?:and )?")
# The pipelines of other languages each have their own labels.
KIND_OF_LABEL = {
    **dict.fromkeys(("PER", "PERSON", "PRS", "PS", "persName"), "character"),
    **dict.fromkeys(("LOC", "GPE", "FAC", "GPE_LOC", "LC", "placeName", "geogName"), "location"),
    **dict.fromkeys(("ORG", "GPE_ORG", "OG", "orgName", "ORGANIZATION"), "faction"),
}
Bounds = tuple[int, int]


def opens_clause(text: str, start: int) -> bool:
    """Whether any word would be capitalised here."""
    before = text[:start].rstrip()
    return not before or before[-1] in '.!?:"“‘|—–-…>[(' or not TOKEN.search(before)


def capitalised_spans(
    text: str, parse: Parse | None = None, stands_alone: Callable[[str], bool] = lambda _: False
) -> Iterator[Bounds]:
    """`stands_alone` tells whether some words are a whole name elsewhere."""
    tags = {token.start: token.pos for token in parse.tokens} if parse else {}
    words = [it for it in TOKEN.finditer(text) if _may_be_in_a_name(it, tags.get(it.start()))]
    while words:
        run = [words.pop(0)]
        while words and _joins(text, run, words[0], tags, stands_alone):
            run.append(words.pop(0))
        if len(run) > 1 and _only_opens(text, run, tags.get(run[0].start()), stands_alone):
            run.pop(0)
        if len(run) <= MAX_NAME_WORDS:
            yield run[0].start(), run[-1].start() + len(CONTRACTION.sub("", run[-1][0]))


def lower_case_spans(text: str, parse: Parse) -> Iterator[Bounds]:
    """Runs of nouns and unheard-of words, for a writer who does without capitals."""
    tags = {token.start: token for token in parse.tokens}
    run: list[re.Match[str]] = []
    for word in (*TOKEN.finditer(text), None):
        is_part = word is not None and _is_nounlike(word[0], tags.get(word.start()))
        is_next = is_part and word and run and text[run[-1].end() : word.start()] == " "
        if run and (not is_next or run[-1][0].endswith("'s")):
            for part in _apart(run):
                yield from _names_among(part, tags)
            run = []
        if word and is_part:
            run.append(word)


def labelled_spans(parse: Parse) -> Iterator[tuple[int, int, str]]:
    """The pipeline's own names with their kinds, and the proper nouns that it passed over."""
    taken: set[Token] = set()
    for entity in parse.entities:
        inside = [it for it in parse.tokens if entity.start <= it.start < entity.end]
        while inside and (inside[0].pos in ("DET", "ADP") or not _is_titled(inside[0])):
            inside.pop(0)
        while inside and not _is_titled(inside[-1]):
            inside.pop()
        for token in parse.tokens:  # A pipeline may stop halfway through a name.
            is_next = bool(inside) and token.start == inside[-1].end + 1 and token.pos == "PROPN"
            if (
                is_next
                and _is_titled(token)
                and not any(it.start == token.start for it in parse.entities)
            ):
                inside.append(token)
        kind = KIND_OF_LABEL.get(entity.label, "")
        telling = NOUNS if kind else ("PROPN",)
        if any(it.pos in telling for it in inside) and len(inside) <= MAX_NAME_WORDS:
            taken.update(inside)
            yield inside[0].start, inside[-1].end, kind
    for is_name, group in groupby(
        parse.tokens, lambda it: it.pos == "PROPN" and _is_titled(it) and it not in taken
    ):
        if is_name and len(run := list(group)) <= MAX_NAME_WORDS:
            yield run[0].start, run[-1].end, ""


def _is_titled(token: Token) -> bool:
    return token.text[0].isalpha() and not token.text[0].islower()


def _may_be_in_a_name(word: re.Match[str], tag: str | None) -> bool:
    bare = CONTRACTION.sub("", word[0]).lower()
    is_grammar = bare in FUNCTION_WORDS | NEGATIONS or bare.endswith("n't")
    return word[0][0].isupper() and len(bare) > 1 and (not is_grammar or tag == "PROPN")


def _joins(
    text: str,
    run: list[re.Match[str]],
    word: re.Match[str],
    tags: dict[int, str],
    stands_alone: Callable[[str], bool],
) -> bool:
    left, gap = run[-1][0], text[run[-1].end() : word.start()]
    right = CONTRACTION.sub("", word[0])
    so_far = CONTRACTION.sub("", text[run[0].start() : run[-1].end()])
    if (gap == " " and left.endswith("'s")) or (gap == "' " and left.endswith("s")):
        # "Helm's Hall" is one name, but "Rowen's Nibbles" is two.
        is_sign = meaning_of(_run_at(text, word).split()[-1]) in ("location", "faction")
        is_owner = stands_alone(so_far) and not text[: run[0].start()].lower().endswith("the ")
        return is_word(right) and (is_sign or not is_owner)
    if gap == " ":
        return True
    if gap == " & ":  # "Finch & Sons" and "Salt & Iron" are one each, but "Ilse & Bram" are two.
        is_sign = meaning_of(_run_at(text, word).split()[-1]) in THINGS
        return is_sign or all(is_word(it) and meaning_of(it) != "name" for it in (left, right))
    if gap == ". ":
        return len(left) <= 4 and not is_everyday(left) and meaning_of(left) in ("role", "location")
    if gap in (" of ", " of the "):
        if tags.get(run[-1].start()) in ("NUM", "PRON"):  # "One of Bram's"
            return False
        if not is_word(left) or (stands_alone(so_far) and meaning_of(left) not in THINGS):
            return False
        # "Temple of Orm" and "Lady of Sorrows" are names, but "Mayor of Kest" is an office.
        meaning = meaning_of(left)
        if meaning in PERSONS or (left.endswith("s") and meaning not in THINGS):
            is_someone = stands_alone(_run_at(text, word)) or meaning_of(right) == "role"
            return is_word(right) and not is_someone
        return is_word(right) or len(run) == 1
    if gap == " the ":
        is_epithet = is_word(right.partition("-")[0]) and not stands_alone(right)
        return len(run) == 1 and not is_everyday(left) and is_epithet
    if re.fullmatch(r" [a-z]{2,3}(?<!ed) ", gap) and gap.strip() not in FUNCTION_WORDS:
        return tags.get(run[-1].end() + 1) in ("PROPN", "X")  # "Anna de Witt"
    is_trade = left.endswith("r's") or gap[0] in "'-"
    is_next_a_trade = right.endswith(("er", "ers")) or meaning_of(right) == "faction"
    return is_trade and is_next_a_trade and TRADE_LIST_GAP.fullmatch(gap) is not None


def _run_at(text: str, word: re.Match[str]) -> str:
    more = re.match(r"(?: [A-Z][\w-]*)*", text[word.end() :])
    return word[0] + (more[0] if more else "")


def _only_opens(
    text: str, run: list[re.Match[str]], tag: str | None, stands_alone: Callable[[str], bool]
) -> bool:
    """As in "Visited Hlam" or "Suddenly Mirelle", but not "Captain Voss" or "Black Harbour"."""
    first = run[0][0]
    if not (opens_clause(text, run[0].start()) and is_word(first)):
        return False
    if (
        stands_alone(text[run[0].start() : run[-1].end()])
        or text[run[0].end() : run[1].start()] != " "
    ):
        return False
    if tag is None:
        return is_everyday(first)
    if meaning_of(first) in PERSONS | THINGS | {"name"} and tag != "VERB":
        return False
    rest = CONTRACTION.sub("", text[run[1].start() : run[-1].end()])
    return tag not in (*NOUNS, "ADJ") or stands_alone(rest) or _was_inflected(first)


def _was_inflected(word: str) -> bool:
    """A bullet drops its subject, and then the tagger takes the verb in "Met Oda" for a name."""
    return word.lower() in IRREGULAR_PAST or (word.endswith("ed") and is_everyday(word))


def _is_nounlike(word: str, token: Token | None) -> bool:
    bare = CONTRACTION.sub("", word)
    if token is None or len(bare) < 3 or bare.lower() in FUNCTION_WORDS:
        return False
    is_unheard_of = not all(map(is_word, bare.split("-")))
    return is_unheard_of or token.pos in NOUNS or (not is_everyday(bare) and token.dep == "nsubj")


def _apart(run: list[re.Match[str]]) -> list[list[re.Match[str]]]:
    """The tagger takes all of "bram wed ilse" for nouns."""
    for at in range(1, len(run) - 1):
        word = run[at][0]
        is_past = word in IRREGULAR_PAST or (word.endswith("ed") and is_word(word))
        if word.islower() and (is_past or (run[at - 1][0].istitle() and run[at + 1][0].istitle())):
            return [run[:at], *_apart(run[at + 1 :])]
    return [run]


def _names_among(run: list[re.Match[str]], tags: dict[int, Token]) -> Iterator[Bounds]:
    """The tagger takes "pell attacks" for two nouns, so a name ends with its last telling word."""

    def tells(word: re.Match[str]) -> bool:
        bare = CONTRACTION.sub("", word[0])
        is_proper = tags[word.start()].pos == "PROPN" and not bare.endswith("s")
        return not is_word(bare) or is_proper or meaning_of(bare) in ("name", "location", "faction")

    while len(run) > 1 and not tells(run[-1]):
        run = run[:-1]
    is_a_person = not is_word(CONTRACTION.sub("", run[-1][0]))
    # "captain rudd" has a title, but "her son pell" has none.
    before = [it.tag for it in tags.values() if it.end <= run[0].start()][-1:]
    kept = ("name", "location", *(() if {"PRP$", "POS", "DT"} & {*before} else ("role",)))
    while len(run) > 1 and is_a_person and is_word(run[0][0]):
        if meaning_of(run[0][0]) in kept:
            break
        run = run[1:]
    if len(run) <= 3:
        yield run[0].start(), run[-1].start() + len(CONTRACTION.sub("", run[-1][0]))
