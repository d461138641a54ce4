"""News for descriptions: lasting things that the text says of an entity."""

from collections.abc import Iterator

from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.rules.new_entities import introductions
from enrichment.rules.portraits import Portrait, portraits
from enrichment.rules.reading import readings
from prose.sentences import split_sentences
from prose.stems import content_stems


def find_descriptions(briefing: Briefing) -> Iterator[Finding]:
    taken = {portrait for _, portrait in introductions(briefing).values()}
    for reading in readings(briefing):
        for portrait in portraits(reading):
            if portrait not in taken:
                replaces = _outdated(portrait) if portrait.corrects else ""
                subject, text = portrait.subject, portrait.text
                yield Finding("description", subject, reading.sentence, text, replaces)


def _outdated(correction: Portrait) -> str:
    """The sentence that a correction overturns, if it says nothing else that would be lost."""
    subject = correction.subject
    about = content_stems(correction.text) | content_stems(subject.name)
    for sentence in split_sentences(subject.description):
        stems = content_stems(sentence) - content_stems(subject.name)
        if stems and len(stems & about) >= 0.6 * len(stems):
            return sentence
    return ""
