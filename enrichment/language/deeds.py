"""What a clause changes for good: a life, who holds a thing, or what someone is bound to do."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from enrichment.findings import PARTY, Named
from enrichment.language.grammar.clauses import Clause, Mood, stance_of
from enrichment.language.grammar.words import Word, names_of
from enrichment.language.senses import AIM, DEED, NOUN
from enrichment.language.ties import is_passing

DEAD, ALIVE = "dead", "alive"
MORTAL = ("character", "creature", "other")
THINGS = ("item", "document")
EPITAPH = re.compile(r"(?:r\.?i\.?p\b\.?|rest in peace)[,:]? ", re.I)
# What follows the name in "Bram - miller - dead" and in "Bram (dead)".
LAST_CELL = re.compile(r"(?:(?: [-–—] .+)? [-–—] | \((?:[^()]+, )?)(?P<state>\w+)\)?[.!]*")
# What follows it in "Bram: found dead, stabbed" and in "Bram - found dead in the mill".
FOUND = re.compile(r"(?:: | [-–—] )?(?P<verb>\w+) (?P<state>\w+)(?:[,;.!]|$| (?:in|at|on) | \()")


@dataclass(frozen=True, slots=True)
class Fate:
    """Someone is `DEAD` or `ALIVE`, in the mood of the clause."""

    named: Named
    status: str
    clause: Clause
    chance: float


@dataclass(frozen=True, slots=True)
class Handover:
    item: Named
    holder: Named
    clause: Clause


def fates_in(clause: Clause) -> Iterator[Fate]:
    for people, phrase, senses in _fateful_phrases(clause):
        if mortals := [named for named in people if named.kind in MORTAL]:
            sense, chance = DEED.weigh(phrase)
            if senses.get(sense) == DEAD:
                sense, chance = DEED.beyond_doubt(phrase)
            if sense in senses and not is_passing(clause):
                yield from (Fate(named, senses[sense], clause, chance) for named in mortals)
                return


def fates_noted(text: str, words: list[Word]) -> Iterator[Fate]:
    """Those that are told without a verb: by "RIP Bram", or in the last cell of a list's row."""
    people: list[Word] = []
    sense, chance = "", 1.0
    if epitaph := EPITAPH.match(text):
        after = (it for it in words if it.start >= epitaph.end())
        people = list(takewhile(lambda it: it.is_name or it.lower in ("and", "&"), after))
        # Not "rip Bram apart", nor "RIP Bram's hat".
        rest = text[people[-1].end :].lstrip() if people else ""
        sense = "" if rest[:1].isalpha() or rest.startswith("'") or "?" in rest else "dies"
    elif state := _state_found_in(text, words):
        people = words[:1]
        sense, chance = DEED.beyond_doubt(f"be {state}")
    elif words and words[0].is_name and (cell := LAST_CELL.fullmatch(text, words[0].end)):
        # In "Bram - fought an ogre - dead", it may be either of them.
        is_told = any(it.tag == "VBD" and it.start < cell.start("state") for it in words)
        people = [] if is_told else words[:1]
        sense, chance = DEED.beyond_doubt(f"be {cell['state'].lower()}")
    for word in people if sense == "dies" else ():
        if word.named and word.named.kind in MORTAL:
            yield Fate(word.named, DEAD, Clause(word, [word], [], Mood.ASSERTED), chance)


def _state_found_in(text: str, words: list[Word]) -> str:
    """The name may be left to the bullet above."""
    found = FOUND.match(text, words[0].end) if words and words[0].name() else None
    if not found or "?" in text or words[0].named == PARTY:
        return ""
    verb = next((it for it in words[1:] if it.start == found.start("verb")), None)
    is_found = verb and verb.tag in ("VBD", "VBN") and AIM.of(verb.lemma) == "find"
    return found["state"].lower() if is_found else ""


def handovers_in(clause: Clause) -> Iterator[Handover]:
    if not (items := [named for named in clause.whom if named.kind in THINGS]):
        return
    sense = DEED.of(f"{clause.verb} something")
    takers = clause.who if sense == "gets" else ()
    if sense == "gives":
        takers = names_of([noun for preposition, noun in clause.obliques if preposition == "to"])
    if len(takers) == 1 and takers[0].kind in (*MORTAL, "faction"):
        yield from (Handover(item, takers[0], clause) for item in items)


def is_promise(clause: Clause) -> bool:
    """Whether someone binds themselves to something, or the party is given a task."""
    verb = clause.word
    deeds = verb.below("xcomp", "ccomp")
    tasks = [it for it in deeds + verb.below("advcl") if it.tag == "VB"]
    stance = stance_of(verb)
    if stance == "promise":
        return bool(tasks or (clause.objects and verb.first("dative")))
    asked = clause.whom + names_of([it for task in tasks for it in task.below("nsubj")])
    return stance == "request" and bool(tasks) and PARTY in asked


def _fateful_phrases(clause: Clause) -> Iterator[tuple[tuple[Named, ...], str, dict[str, str]]]:
    """Whose life each wording of the clause would be about, and what its senses would mean."""
    done_to, befalls = {"kills": DEAD, "revives": ALIVE}, {"dies": DEAD, "lives": ALIVE}
    verb, state = clause.verb, clause.complement
    results = [f" {state.lower}"] if state and not state.named else [""]
    results += [
        f" {preposition} {noun.lemma}"
        for preposition, noun in clause.obliques
        if preposition in ("to", "back to", "from") and _is_bare(noun)
    ]
    # In "killed Ilse and Bram's dog" the parser cannot tell whether Ilse is dead.
    is_owned = any(it.first("poss") for word in clause.objects for it in word.listed()[1:])
    whom = () if is_owned else clause.whom
    for result in results:
        yield whom, f"{verb} someone{result}", done_to
        if not clause.objects:
            yield clause.who, f"{verb}{result}", befalls
    if state and clause.subjects and not clause.objects and state.pos == "ADJ":
        yield clause.who, f"be {state.lower}", befalls
    for noun in clause.objects:
        if noun.is_common_noun and not noun.name() and not NOUN.of(noun.lemma):
            owners = names_of(
                noun.below("poss") + [it for p, it in noun.prepositions() if p == "of"]
            )
            if owners and owners == clause.who:
                yield owners, f"{verb} {noun.lemma}", befalls
            else:
                yield owners, f"{verb} {noun.lemma} of someone", done_to
            what = " ".join([*(it.lower for it in noun.below("amod", "compound")), noun.lemma])
            for preposition, other in [*clause.obliques, *noun.prepositions()]:
                if what != noun.lemma and preposition in ("to", "on"):
                    yield names_of([other]), f"{verb} {what} {preposition} someone", done_to


def _is_bare(noun: Word) -> bool:
    return noun.tag in ("NN", "JJ") and not noun.named and not noun.first("compound", "amod")
