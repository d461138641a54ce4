"""Findings as a sub-agent would hand them over, whichever way it read the text."""

import uuid
from dataclasses import replace

from enrichment.cast import Cast
from enrichment.findings import Finding, Named
from enrichment.proposing import changing_triage, record_findings
from enrichment.roster import Roster
from enrichment.text.sentences import Sentence
from enrichment.unread import SourceText
from shards.sources import create_source


def found(kind, subject, text, *, quote=None, secret=False, **fields):
    """Its sentence is `quote`, or else its own text. A bare name is a character's."""
    subject = Named(subject, "character") if isinstance(subject, str) else subject
    sentence = Sentence(0, 0, 0, quote or text, quote or text, secret)
    return Finding(kind, subject, sentence, text, **{"confidence": 0.8} | fields)


def event(subject, text, **fields):
    return found("log_entry", subject, text, **fields)


def tie(source, type_, target, **fields):
    target = Named(target, "character") if isinstance(target, str) else target
    quote = f"{source} {type_.replace('_', ' ')} {target.name} {fields.get('label', '')}".strip()
    return found("relationship", source, "", quote=f"{quote}.", type=type_, target=target, **fields)


def suggest(campaign, *findings, session=None, **fields):
    """Write their sentences into a new source, which nothing else reads, and record them."""
    lines = {
        f"> [!secret]\n> {it.sentence.raw}" if it.sentence.secret else it.sentence.raw: None
        for it in findings
    }
    fields = {"kind": "note" if session is None else "session_wrap_up", "title": "Notes"} | fields
    source = create_source(
        campaign, text="\n\n".join(lines), session=session, user=None, importing=True, **fields
    )
    sentences = SourceText(source).sentences
    by_words = {it.raw: it for it in sentences}
    placed = [replace(it, sentence=by_words[it.sentence.raw]) for it in findings]
    with changing_triage(campaign):
        named = [*Roster(campaign).cast_members(), *{it.subject for it in findings}]
        cast = Cast({it.name: it for it in named}.values(), sentences)
        record_findings(source, placed, cast, run=uuid.uuid4(), by_model=False)
    return source
