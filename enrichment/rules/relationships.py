"""Relationships that a sentence states outright."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product

from enrichment.briefing import Briefing
from enrichment.findings import Finding, Named
from enrichment.language.phrases import ADVERBS, is_asserted, noun_phrase, phrase_kind
from enrichment.rules.reading import ASIDE, CLAUSE_START, SLOT, SLOTS, THE_SLOT, Reading, readings
from enrichment.rules.wordings import (
    ENDS,
    MEANINGS,
    MUTUAL,
    OTHERWISE,
    PREMISES,
    ROLES,
    VERBS,
    Wording,
)

Claim = tuple[int, list[Named], Wording, list[Named]]


def _any_of(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


BE = rf"{ADVERBS}(?:is|are|was|were|became|has been|turned out to be) {ADVERBS}"
# Adjectives before a role, but none that says the role is over or was never held.
QUALITIES = r"(?:(?!former|previous|late|ex\b|would-be|supposed|of\b|and\b|to\b)[\w-]+ ){0,2}"
ROLE = rf"{QUALITIES}(?P<role>(?i:{_any_of(ROLES | PREMISES)}))s?"
IS = rf"(?P<a>{SLOTS})(?:, | \(| [-–—]+ |: |{ASIDE} {BE}|, who {BE})"
ROLE_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        rf"{IS}(?:an? |the |one of the )?{ROLE} (?:of|for|to) (?P<b>{THE_SLOT})(?!'s)",
        rf"{IS}the {ROLE} of (?:the|{SLOT}'s) [\w -]{{2,30}}, (?P<b>{SLOT})(?:[,.]|$)",
        rf"{IS}(?P<b>{THE_SLOT})'s {ROLE}\b(?!'s)",
        rf"(?P<b>{SLOT})'s {ROLE}(?:, | \(| is | was | )(?P<a>{THE_SLOT})(?!'s)",
        rf"\b[Tt]he {ROLE} of (?P<b>{THE_SLOT})(?:, | is | was )(?P<a>{SLOT})(?!'s)",
    )
]
THEIR_ROLE = re.compile(rf"\b(?:his|her|their) {ROLE}(?:, | \(| )(?P<a>{THE_SLOT})(?!'s)")
TOGETHER = re.compile(
    rf"{CLAUSE_START}(?P<a>{SLOTS}){ASIDE} +{BE}(?:old |close |bitter |sworn )?"
    rf"(?P<role>{_any_of(MUTUAL)})\b(?! (?:with|of|to))"
)
SORT_OF_PLACE = re.compile(rf"(?P<a>{SLOT})(?:, | {BE})(?=an? |the )")
WITHIN = re.compile(rf" (?:in|on|at|beneath|under) (?P<b>{THE_SLOT})(?!'s)")
PLACE_IN_PLACE = re.compile(rf"(?P<a>{SLOT}) (?:is )?(?:in|of) (?P<b>{THE_SLOT})(?!'s)")


def find_relationships(briefing: Briefing) -> Iterator[Finding]:
    verbs = _own_wordings(briefing) | VERBS
    stated = re.compile(
        rf"(?:(?:{CLAUSE_START}|{SLOT}'s {ROLE} )(?P<a>{SLOTS}){ASIDE}"
        r"(?: is an? [\w -]{2,40}? (?:who|that|and))?"
        rf"|(?P<near>{SLOT})(?:, an? [\w -]{{2,40}}?)?,? (?:who|which|that)) "
        rf"(?:{BE})?{ADVERBS}(?P<verb>{_any_of(verbs)}) (?P<b>{SLOTS})(?!'s)"
    )
    for reading in readings(briefing):
        if len(reading.slots) < 2:
            continue
        claims = (*_by_verb(reading, stated, verbs), *_by_role(reading), *_by_place(reading))
        for start, left, wording, right in claims:
            if is_asserted(reading.text, start):
                yield from _findings(reading, left, wording, right)


def _own_wordings(briefing: Briefing) -> dict[str, Wording]:
    """A campaign's own types are found by their names and labels."""
    wordings: dict[str, Wording] = {}
    for known in briefing.types:
        for reverse, names in enumerate(
            [(known.name, known.label), (known.inverse_name, known.inverse_label)]
        ):
            for name in filter(None, names):
                words = name.replace("_", " ").lower().removeprefix("is ")
                wordings.setdefault(words, Wording(known.name, bool(reverse)))
    return wordings


def _by_verb(
    reading: Reading, stated: re.Pattern[str], verbs: Mapping[str, Wording]
) -> Iterator[Claim]:
    for match in stated.finditer(reading.text):
        left, right = reading.named(match["a"] or match["near"]), reading.named(match["b"])
        # In "Tam met Ilse, and Bram left", the list of objects ends at Ilse.
        if len(right) > 1 and re.match(r" [a-z]+(?:ed|s)\b", reading.text[match.end() :]):
            right = right[:-1]
        yield match.start(), left, verbs[match["verb"]], right


def _by_role(reading: Reading) -> Iterator[Claim]:
    roles = ROLES | PREMISES
    for pattern in ROLE_PATTERNS:
        for match in pattern.finditer(reading.text):
            holders = reading.named(match["a"])
            if reading.text[match.end("role") :][:1] != "s":
                holders = holders[-1:]
            yield match.start(), holders, roles[match["role"].lower()], reading.named(match["b"])
    for match in THEIR_ROLE.finditer(reading.text):
        before = reading.text[: match.start()]
        people = [named for named in reading.named(before) if named.kind == "character"]
        if len(people) == 1 and not re.search(r"\b(?:[Hh]e|[Ss]he|[Tt]hey|party)\b", before):
            yield match.start(), reading.named(match["a"]), roles[match["role"].lower()], people
    for match in TOGETHER.finditer(reading.text):
        for one, other in combinations(reading.named(match["a"]), 2):
            yield match.start(), [one], MUTUAL[match["role"]], [other]


def _by_place(reading: Reading) -> Iterator[Claim]:
    pairs = [(m.start(), m["a"], m["b"]) for m in PLACE_IN_PLACE.finditer(reading.text)]
    for match in SORT_OF_PLACE.finditer(reading.text):
        phrase = noun_phrase(reading.text[match.end() :])
        if (within := WITHIN.search(phrase)) and phrase_kind(phrase) == "location":
            pairs.append((match.start(), match["a"], within["b"]))
    for start, inner, outer in pairs:
        places = reading.named(f"{inner} {outer}")
        if [place.kind for place in places] == ["location", "location"]:
            yield start, places[:1], Wording("located_at", False), places[1:]


def _findings(
    reading: Reading, left: list[Named], wording: Wording, right: list[Named]
) -> Iterator[Finding]:
    for ends in product(left, right):
        source, target = ends[::-1] if wording.reverse else ends
        meanings = (wording.type, OTHERWISE.get(wording.type, wording.type))
        name = next((name for name in meanings if fits(name, source, target)), None)
        if name and source != target:
            yield Finding(
                "relationship",
                source,
                reading.sentence,
                MEANINGS.get(name, ""),
                type=name,
                target=target,
                confidence=0.6 if name == "knows" else 0.85,
            )


def fits(name: str, source: Named, target: Named) -> bool:
    if name not in ENDS:
        return True
    sources, targets = ENDS[name]
    return source.kind in {*sources, "other"} and target.kind in {*targets, "other"}
