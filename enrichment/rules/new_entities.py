"""New entities, by their capital letters and the words around them."""

from collections.abc import Iterator
from dataclasses import replace

from enrichment.briefing import Briefing
from enrichment.findings import Finding, Named
from enrichment.language.names import Candidate
from enrichment.rules.portraits import Portrait, portraits
from enrichment.rules.reading import readings
from enrichment.text.sentences import Sentence


def find_entities(briefing: Briefing) -> Iterator[Finding]:
    introduced = introductions(briefing)
    for named, candidate in briefing.cast.newcomers.items():
        if first := _first_in(briefing, candidate):
            sentence, portrait = introduced.get(named, (first, None))
            text = portrait.text if portrait else ""
            confidence = 0.5 if named.kind == "other" else 0.9 if text or candidate.acts else 0.7
            yield Finding("entity", named, sentence, text, confidence=confidence)
    for candidate, named in briefing.cast.new_aliases:
        if first := _first_in(briefing, candidate):
            alias = replace(Named(candidate.name), kind=named.kind)
            yield Finding("entity", alias, first, target=named, confidence=0.8)


def introductions(briefing: Briefing) -> dict[Named, tuple[Sentence, Portrait]]:
    """The words that each newcomer's first description is made of."""
    found: dict[Named, tuple[Sentence, Portrait]] = {}
    for reading in readings(briefing):
        for portrait in portraits(reading):
            if portrait.introduces and portrait.subject in briefing.cast.newcomers:
                found.setdefault(portrait.subject, (reading.sentence, portrait))
    return found


def _first_in(briefing: Briefing, candidate: Candidate) -> Sentence | None:
    first, last = briefing.sentences[0].position, briefing.sentences[-1].position
    nearby = (sentence for sentence in candidate.sentences if first <= sentence.position <= last)
    return next((sentence for sentence in nearby if sentence in briefing.sentences), None)
