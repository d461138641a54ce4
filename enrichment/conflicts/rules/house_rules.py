"""A house rule and another sentence that are the same but for one number."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ai.errors import ModelUnavailable
from enrichment.conflicts.statements import HOUSE_RULE_LABELS, Contradiction, Kind, Side, Statement
from enrichment.language.senses.continuity import RULING
from prose.stems import stem
from prose.words import FUNCTION_WORDS, word_set

SPELT = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
VALUES = {word: str(at) for at, word in enumerate(SPELT, 1)} | {"once": "1", "twice": "2"}
SECONDS = {"second": 1, "minute": 60, "min": 60, "hour": 3600, "day": 86400, "week": 604800}
NUMBER = re.compile(rf"\d|\b(?:{'|'.join(VALUES)})\b", re.I)
TOKEN = re.compile(
    r"(?P<which>(?:level|tier|rank|phase|round) \d+|\d+(?:st|nd|rd|th))"
    rf"|(?P<amount>[+−-]?\d{{0,9}}d\d{{1,9}}(?: ?\+ ?\d{{1,9}})?"
    rf"|[+−-]?\d{{1,9}}(?:[,.]\d{{1,9}})*|\b(?:{'|'.join(VALUES)})\b)"
    rf"(?: (?P<unit>{'|'.join(SECONDS)})s?\b)?|[^\W\d_]+"
)
OPENING = re.compile(r"[^\d:,]{1,30}[:,] ")
# How many of a rule's words another wording may replace.
REWORDED = 2
# Small words that a rule turns on.
TELLING = word_set("before after above below over under against without if unless")
FILLERS = (FUNCTION_WORDS | {"per"}) - TELLING


@dataclass(frozen=True)
class _Rule:
    words: dict[str, str]  # by their stems
    amounts: tuple[str, ...]
    side: Side


class HouseRules:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self._rules = [rule for statement in statements for rule in _rules_in(statement)]

    def broken_by(self, statement: Statement) -> Iterator[Contradiction]:
        text = statement.text.casefold()
        near = [
            rule for rule in self._rules if sum(it not in text for it in rule.words) <= REWORDED
        ]
        for new in _rules_in(statement) if near else ():
            for old in near:
                if _differ(new, old) and _is_same_rule(new, old):
                    yield Contradiction(Kind.RULE, new.side, old.side)


def _is_same_rule(new: _Rule, old: _Rule) -> bool:
    if len(new.words.keys() & old.words.keys()) < max(1, len(old.words) - REWORDED):
        return False
    return new.words.keys() == old.words.keys() or _meanings(new) == _meanings(old)


def _meanings(rule: _Rule) -> set[str]:
    return {_meaning(word) or key for key, word in rule.words.items()}


def _meaning(words: str) -> str:
    try:
        return RULING.of(words)
    except ModelUnavailable:
        return ""


def _without_opening(text: str) -> str:
    """ "From now on, …" says nothing of the rule, unlike "In the desert, …"."""
    opening = OPENING.match(text)
    if opening and (
        any(label in opening[0] for label in HOUSE_RULE_LABELS)
        or _meaning(opening[0][:-2]) == "opening"
    ):
        return text[opening.end() :]
    return text


def _differ(new: _Rule, old: _Rule) -> bool:
    one, other = new.side.statement, old.side.statement
    # The rows of a table, or the sections of one document, each have a number of their own.
    is_one_text = (one.owner, one.id) == (other.owner, other.id) or (
        one.source_id and one.source_id == other.source_id and one.title != other.title
    )
    if is_one_text or len(new.amounts) != len(old.amounts):
        return False
    return sum(a != b for a, b in zip(new.amounts, old.amounts, strict=True)) == 1


def _rules_in(statement: Statement) -> Iterator[_Rule]:
    for sentence in statement.sentences:
        if sentence.heading or sentence.text.endswith("?") or sentence.text.startswith("|"):
            continue
        if not NUMBER.search(sentence.text):
            continue
        words, amounts = {}, []
        for token in TOKEN.finditer(_without_opening(sentence.text.casefold())):
            if token["amount"]:
                amounts.append(_amount(token["amount"], token["unit"]))
            elif token[0] not in FILLERS:
                words[token["which"] or stem(token[0])] = token[0]
        if amounts and len(words) >= 2:
            side = Side(statement, sentence.raw, sentence.text)
            yield _Rule(words, tuple(amounts), side)


def _amount(number: str, unit: str | None) -> str:
    number = re.sub(r"^\+|^1(?=d)|[, ]", "", VALUES.get(number, number)).replace("−", "-")
    if unit and re.fullmatch(r"\d+(?:\.\d+)?", number):
        return f"{float(number) * SECONDS[unit]} seconds"
    return f"{number} {unit or ''}"
