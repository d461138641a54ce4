"""Briefings for the sub-agents, made without a database."""

from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.text.packing import is_terse, pack
from enrichment.text.sentences import PassageText, sentences_of


def sentences(text):
    return sentences_of([PassageText(1, text)])


def briefing(text, known=(), types=(), happened=True, language="en", **options):
    read = sentences(text)
    (batch,) = pack(read, read)
    return Briefing(
        batch, Cast(known, read, language), types, happened, is_terse(read), language, **options
    )
