"""What has become of a relationship whose sentence was reworded."""

from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.roster import Roster, Tie, known_types
from enrichment.rules.relationships import find_relationships
from enrichment.text.packing import pack
from enrichment.text.sentences import PassageText, sentences_of


def ties_read(roster: Roster, passage: str, quote: str) -> list[Tie]:
    """Those that the rules find in a quote. Its passage tells them who "she" is."""
    sentences = sentences_of([PassageText(0, passage if quote in passage else quote)])
    quoted = [it for it in sentences if it.raw in quote or quote in it.raw]
    language = roster.campaign.language
    cast, types = Cast(roster.cast_members(), sentences, language), known_types(roster.book.types)
    ties = [
        roster.tie_between(
            roster.end(found.subject.name, found.subject.kind, found.subject.id),
            found.type,
            roster.end(found.target.name, found.target.kind, found.target.id),
        )
        for batch in pack(sentences, quoted)
        for found in find_relationships(Briefing(batch, cast, types, False, language=language))
        if found.target and found.sentence.position in {it.position for it in quoted}
    ]
    return [tie for tie in ties if tie.type and tie.source.key != tie.target.key]


def successor(old: Tie, before: list[Tie], after: list[Tie]) -> Tie | None:
    """Of the ties that the rewording brought, the one that keeps most of the old."""
    had, ends = {tie.identity for tie in before}, {old.source.key, old.target.key}

    def kept(tie: Tie) -> int:
        return len(ends & {tie.source.key, tie.target.key})

    return max((it for it in after if it.identity not in had and kept(it)), key=kept, default=None)
