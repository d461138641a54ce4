"""Who holds what, who is where and who is whose friend: things with one answer at a time."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from campaigns.models import Standing
from enrichment.conflicts.rules.lines import Line
from enrichment.conflicts.statements import Kind
from enrichment.findings import Named
from enrichment.rules.reading import ASIDE, CLAUSE_START, SLOT, THE_SLOT

# A text without one of these states no tie. PostgreSQL reads it too.
CUE = (
    " (?:own[se]|carrie|wield|wears|worn by|keeps|holds|held by|has |belongs to|possess|hands of"
    "|location of|headquarters of|friend|enem[yi]|all(?:y|ie)|hates|despises|at war|in league|foe"
    "|(?:lives|resides|dwells|stands|lies|home|located|kept|hidden|hiding|imprisoned|based"
    "|headquartered|currently) (?:in|at) )"
).replace(" ", r"\s")
NOW = r"(?:(?:now|still|currently|also|always) )?"
A = rf"{CLAUSE_START}(?P<a>{THE_SLOT}){ASIDE} {NOW}"
B = rf"(?P<b>{THE_SLOT})(?!'s|,? (?:and|or) {THE_SLOT})"
IS = rf"(?:is|are) {NOW}"
BOTH = rf"{CLAUSE_START}(?P<a>{THE_SLOT}) and (?P<b>{THE_SLOT}) are {NOW}"
KIND_OF = r"(?:(?:old|close|closest|best|good|dear|loyal|sworn|bitter|mortal|staunch|firm) )?"
# After "holds the sword", most of what may follow makes it a gesture.
END = r"(?=[.,;!]|$)"


def _stance(nouns: str, plurals: str, verbs: str) -> list[str]:
    return [
        rf"{A}{IS}(?:an? |the ){KIND_OF}(?:{nouns}) (?:of|to) {B}",
        rf"{A}{IS}(?P<b>{THE_SLOT})'s {KIND_OF}(?:{nouns}){END}",
        rf"{BOTH}{KIND_OF}(?:{plurals}){END}",
        rf"{A}(?:{verbs}) {B}",
    ]


# `a` is the item, the one who is somewhere, or either of two; `b` is the answer.
_WORDINGS = {
    "held": [
        rf"{A}(?:belongs to|{IS}(?:(?:owned|held|carried|wielded|worn) by"
        rf"|in the (?:hands|possession) of)) {B}"
    ],
    "holds": [
        rf"{A}(?:owns|carries|wields|wears|keeps|possesses) {B}",
        rf"{A}(?:has|holds) {B}{END}",
    ],
    "at": [
        rf"{A}(?:lives|resides|dwells|stands|lies|makes (?:his|her|their) home"
        rf"|{IS}(?:located|kept|hidden|hiding|imprisoned|based|headquartered)|is currently)"
        rf" (?:in|at) {B}"
    ],
    "hosts": [rf"{A}is the (?:location|headquarters) of {B}"],
    "friend": _stance(
        "friend|ally", "friends|allies", rf"{IS}(?:allied (?:with|to)|in league with|friends with)"
    ),
    "enemy": _stance("enemy|foe", "enemies|foes|at war", rf"hates|despises|{IS}at war with"),
}
PATTERNS = [(name, re.compile(each)) for name, several in _WORDINGS.items() for each in several]
# What lets both statements hold: a season, a loan, a mask.
QUALIFIED = re.compile(
    r"\b(?:during|while|when|sometimes|often|each|every|winters?|summers?|part of|half|on behalf"
    r"|loan|borrow\w*|stol\w+|rightful\w*|secret\w*|public\w*|outwardly|officially|for now)\b",
    re.I,
)
INSIDE = re.compile(rf"\b(?:in|at|on|of|within|inside|beneath|under|below) (?P<b>{THE_SLOT})")
ACTORS = ("character", "faction", "creature")

Nesting = Callable[[int, int], bool]


@dataclass(frozen=True)
class Tie:
    """Two ties with one `question` and different `answer`s cannot both hold."""

    kind: Kind
    about: tuple[int, ...]
    answer: int
    line: Line

    @property
    def question(self) -> tuple[Kind, tuple[int, ...]]:
        return self.kind, self.about


def ties_in(line: Line) -> Iterator[Tie]:
    if len(line.reading.slots) < 2 or QUALIFIED.search(line.text):
        return
    for name, pattern in PATTERNS:
        for match in pattern.finditer(line.text):
            (a,), (b,) = line.reading.named(match["a"]), line.reading.named(match["b"])
            is_one_of_several = re.search(rf"{SLOT},? (?:and )?$", line.text[: match.start()])
            if a != b and not is_one_of_several and line.asserts(match.start()):
                yield from _tie(name, a, b, line, match[0])


def _tie(name: str, a: Named, b: Named, line: Line, words: str) -> Iterator[Tie]:
    if name in ("holds", "hosts"):
        a, b = b, a
    one, other = a.id or 0, b.id or 0
    if name in ("held", "holds") and a.kind == "item" and b.kind in ACTORS:
        yield Tie(Kind.HOLDER, (one,), other, line)
    elif name in ("at", "hosts") and b.kind == "location":
        # A species or a faction can be in many places, and people stand about anywhere.
        is_seat = a.kind == "faction" and re.search("based|headquarter", words)
        is_person = a.kind == "character" and not re.search("stands|lies", words)
        if is_seat or is_person or a.kind in ("location", "item"):
            yield Tie(Kind.LOCATION, (one,), other, line)
    elif name in ("friend", "enemy") and a.kind in ACTORS and b.kind in ACTORS:
        yield Tie(Kind.STANCE, (min(one, other), max(one, other)), name == "friend", line)


def clash(new: Tie, old: Tie, is_within: Nesting) -> bool:
    """For two ties with the same question."""
    one, other = new.line.statement, old.line.statement
    if new.answer == old.answer or one is other:
        return False
    # One source may tell of a change, or list both. What happened outranks what was planned.
    is_one_story = one.source_id and one.source_id == other.source_id
    if is_one_story or (other.standing, one.standing) == (Standing.PLANNED, Standing.HAPPENED):
        return False
    if new.kind == Kind.STANCE:
        return True
    # "Tam carries it for Ilse" knows of both.
    if _names(new.line, old.answer) or _names(old.line, new.answer):
        return False
    return not (is_within(new.answer, old.answer) or is_within(old.answer, new.answer))


def places_around(lines: Iterable[Line]) -> set[int]:
    """The places that these lines, which are about one place, say that it is in."""
    return {
        named.id
        for line in lines
        for match in INSIDE.finditer(line.text)
        for named in line.reading.named(match["b"])
        if named.id and named.kind in ("location", "faction")
    }


def _names(line: Line, entity_id: int) -> bool:
    return any(named.id == entity_id for named in line.reading.slots)
