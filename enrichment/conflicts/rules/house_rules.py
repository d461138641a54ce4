"""A house rule and another sentence that are the same but for one number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from enrichment.conflicts.statements import Contradiction, Kind, Side, Statement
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
PREAMBLE = re.compile(
    r"^(?:(?:new |our )?house rules?(?: is that|:|,)|from now on,?|at (?:this|my|our) table,?"
    r"|remember(?: that|:|,)|let's say(?: that)?|\s)+"
)
SYNONYMS = {
    stem(word): stem(group.split()[0])
    for group in ("take last", "restore heal", "give grant add", "gold gp", "get gain")
    for word in group.split()
}
# Small words that a rule turns on.
TELLING = word_set("before after above below over under against without if unless")
FILLERS = (FUNCTION_WORDS | {"per"}) - TELLING


@dataclass(frozen=True)
class _Rule:
    words: frozenset[str]
    amounts: tuple[str, ...]
    side: Side


class HouseRules:
    def __init__(self, statements: Iterable[Statement]) -> None:
        self._rules: dict[frozenset[str], list[_Rule]] = defaultdict(list)
        for rule in (rule for statement in statements for rule in _rules_in(statement)):
            self._rules[rule.words].append(rule)
        self._telltales = [words - SYNONYMS.keys() for words in self._rules]

    def broken_by(self, statement: Statement) -> Iterator[Contradiction]:
        text = statement.text.casefold()
        if not any(all(word in text for word in words) for words in self._telltales):
            return
        for new in _rules_in(statement):
            for old in self._rules.get(new.words, ()):
                if _differ(new, old):
                    yield Contradiction(Kind.RULE, new.side, old.side)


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
        words, amounts = set(), []
        for token in TOKEN.finditer(PREAMBLE.sub("", sentence.text.casefold())):
            if token["amount"]:
                amounts.append(_amount(token["amount"], token["unit"]))
            elif token[0] not in FILLERS:
                word = token["which"] or stem(token[0])
                words.add(SYNONYMS.get(word, word))
        if amounts and len(words) >= 2:
            side = Side(statement, sentence.raw, sentence.text)
            yield _Rule(frozenset(words), tuple(amounts), side)


def _amount(number: str, unit: str | None) -> str:
    number = re.sub(r"^\+|^1(?=d)|[, ]", "", VALUES.get(number, number)).replace("−", "-")
    if unit and re.fullmatch(r"\d+(?:\.\d+)?", number):
        return f"{float(number) * SECONDS[unit]} seconds"
    return f"{number} {unit or ''}"
