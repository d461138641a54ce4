"""New entities, each with the words that introduce it, and new names for those that are known."""

import re
from collections.abc import Iterator
from dataclasses import replace

from enrichment.briefing import Briefing
from enrichment.findings import PARTY, Finding, Named
from enrichment.language.candidates import Candidate
from enrichment.language.kinds import LABELLED_LIST
from enrichment.ranking import PASSING
from enrichment.rules.log_entries import find_log_entries
from enrichment.rules.party import party_name
from enrichment.rules.portraits import Portrait, portraits_in
from enrichment.rules.relationships import find_relationships
from enrichment.text.sentences import Sentence

# A sentence outside these bounds makes a poor first line.
FEWEST_WORDS, MOST_WORDS = 4, 45
# What seems to be a spell is folded away.
SPELL = 0.3
DASH = re.compile(r" [-–—] ")


def find_entities(briefing: Briefing) -> Iterator[Finding]:
    introduced, party = introductions(briefing), party_name(briefing)
    taken = _unfit_to_open(briefing) if briefing.cast.newcomers else set()
    for named, candidate in briefing.cast.newcomers.items():
        if naming := _naming(briefing, candidate):
            free = (sentence for sentence in naming if sentence not in taken)
            opening = next(filter(_could_open_a_page, free), None)
            sentence, portrait = introduced.get(named, (opening or naming[0], None))
            is_sure = portrait or candidate.linked
            confidence = (
                0.9 if is_sure else 0.5 if named.kind == "other" else 0.9 * candidate.chance
            )
            text = portrait.text if portrait else opening.text if opening else ""
            subject = replace(named, kind=PARTY.kind) if named == party else named
            if candidate.is_spell:
                subject, confidence = replace(named, kind="other"), SPELL
            yield Finding("entity", subject, sentence, text, confidence=confidence)
    yield from find_aliases(briefing)


def find_aliases(briefing: Briefing) -> Iterator[Finding]:
    for candidate, named in briefing.cast.new_aliases:
        for first in _naming(briefing, candidate)[:1]:
            alias = Named(candidate.name, named.kind)
            yield Finding("entity", alias, first, target=named, confidence=0.8 * candidate.chance)


def introductions(briefing: Briefing) -> dict[Named, tuple[Sentence, Portrait]]:
    """The words that each newcomer's first description is made of."""
    found: dict[Named, tuple[Sentence, Portrait]] = {}
    for sentence, portrait in sorted(portrayed(briefing), key=lambda it: not it[1].introduces):
        would_leak = sentence.secret and portrait.subject in briefing.cast.openly_named
        if portrait.subject in briefing.cast.newcomers and not would_leak:
            found.setdefault(portrait.subject, (sentence, portrait))
    return found


def portrayed(briefing: Briefing) -> Iterator[tuple[Sentence, Portrait]]:
    for line in briefing.lines:
        if not line.sentence.to_do:
            yield from ((line.sentence, portrait) for portrait in portraits_in(line.reading))


def _naming(briefing: Briefing, candidate: Candidate) -> list[Sentence]:
    first, last = briefing.sentences[0].position, briefing.sentences[-1].position
    nearby = (sentence for sentence in candidate.sentences if first <= sentence.position <= last)
    return [sentence for sentence in nearby if sentence in briefing.sentences]


def _unfit_to_open(briefing: Briefing) -> set[Sentence]:
    """Those that the page will have from another card, and those that lean on a "she"."""
    told = (*find_log_entries(briefing), *find_relationships(briefing))
    leaning = (
        line.sentence
        for line in briefing.lines
        if any(word.pos == "PRON" and "Number=Sing" in word.morph for word in line.reading.words)
    )
    return {*(it.sentence for it in told if it.confidence >= PASSING), *leaning}


def _could_open_a_page(sentence: Sentence) -> bool:
    is_told = not (sentence.heading or sentence.to_do or sentence.text.endswith("?"))
    is_list = LABELLED_LIST.match(sentence.text) or len(DASH.findall(sentence.text)) > 1
    return is_told and not is_list and FEWEST_WORDS <= len(sentence.words.split()) <= MOST_WORDS
