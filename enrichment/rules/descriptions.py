"""News for descriptions: lasting things that the text says of an entity."""

from collections.abc import Iterator

from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.rules.new_entities import introductions, portrayed
from enrichment.rules.portraits import Portrait
from prose.sentences import split_sentences
from prose.stems import content_stems


def find_descriptions(briefing: Briefing) -> Iterator[Finding]:
    taken = {portrait for _, portrait in introductions(briefing).values()}
    for sentence, portrait in portrayed(briefing):
        if portrait not in taken and _is_news(portrait):
            replaces = _outdated(portrait) if portrait.corrects else ""
            yield Finding("description", portrait.subject, sentence, portrait.text, replaces)


def _is_news(portrait: Portrait) -> bool:
    """ "The dwarf Bram" only reminds the reader, once Bram has a description."""
    subject = portrait.subject
    said = content_stems(portrait.text) - content_stems(subject.name)
    is_aside = portrait.introduces and len(said) < 2 and not portrait.text.startswith(subject.name)
    return not (is_aside and subject.description)


def _outdated(correction: Portrait) -> str:
    """The sentence that a correction overturns, if it says nothing else that would be lost."""
    subject = correction.subject
    about = content_stems(correction.text) | content_stems(subject.name)
    for sentence in split_sentences(subject.description):
        stems = content_stems(sentence) - content_stems(subject.name)
        if stems and len(stems & about) >= 0.6 * len(stems):
            return sentence
    return ""
