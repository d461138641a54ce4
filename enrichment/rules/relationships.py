"""Relationships: the lasting ties that a sentence asserts, in the campaign's own types."""

from collections.abc import Iterator

from enrichment.briefing import Briefing
from enrichment.findings import PARTY, Finding, Named
from enrichment.language.grammar.clauses import Mood
from enrichment.language.ties import ENDS, Tie
from enrichment.lines import Line
from enrichment.rules.party import heroes_in, party_name, with_party_named
from prose.spellings import without_article
from prose.stems import content_stems
from prose.words import is_everyday, words_of

# For the types that a campaign does not start with.
MEANINGS = {
    "sibling_of": "Shares a parent with.",
    "married_to": "Is the spouse of.",
    "related_to": "Is of the same family as.",
}
OWN_TYPE_CONFIDENCE, INFERRED = 0.85, 0.7


def find_relationships(briefing: Briefing) -> Iterator[Finding]:
    """None without the models, or in another language than English."""
    found = [it for line in briefing.lines if not line.sentence.to_do for it in _in(line, briefing)]
    found = [it for it in found if not {it.subject, it.target} & briefing.cast.spells]
    yield from with_party_named([*found, *_members(briefing), *_kin(briefing)], briefing)


def _in(line: Line, briefing: Briefing) -> Iterator[Finding]:
    own = list(_of_own_types(line, briefing))
    yield from own
    taken = [{it.subject, it.target} for it in own]
    # A thing that changes hands in play has a card of its own.
    if briefing.happened and line.is_played:
        taken += [{it.item, it.holder} for it in line.reading.handovers]
    for tie in line.reading.ties:
        is_passing_through = tie.source == PARTY and tie.type == "located_at"
        if tie.is_asserted and {tie.source, tie.target} not in taken and not is_passing_through:
            yield Finding(
                "relationship",
                tie.source,
                line.sentence,
                MEANINGS.get(tie.type, ""),
                type=tie.type,
                target=tie.target,
                confidence=min(0.85, 0.3 + 0.6 * tie.chance),
                label=_label(tie, briefing),
            )


def _label(tie: Tie, briefing: Briefing) -> str:
    """The GM's noun where it adds to the type: "pony", but not "owner", nor the verb "joined".

    Where the campaign lacks the type, the label has to stand for it: "wed", "brother of".
    """
    if tie.type in MEANINGS and not any(tie.type == it.name for it in briefing.types):
        return f"{tie.label} of" if tie.is_role else tie.label
    # In "a smith from Kest", the noun says what someone is, and nothing of the tie.
    if not tie.is_role or tie.type == "located_at":
        return ""
    said = {word[:3] for word in tie.type.split("_")[:1]}
    is_plain = {stem[:3] for stem in content_stems(tie.label)} <= said
    return "" if is_plain else tie.label


def _of_own_types(line: Line, briefing: Briefing) -> Iterator[Finding]:
    """The heads know the usual types. One that the GM made is found by its very words."""
    for link in line.reading.links:
        for known in briefing.types if link.mood == Mood.ASSERTED else ():
            forward, back = (known.name, known.label), (known.inverse_name, known.inverse_label)
            if known.name in ENDS or known.inverse_name in ENDS:
                continue
            for wordings, ends in (
                (forward, (link.one, link.other)),
                (back, (link.other, link.one)),
            ):
                if any(_is_worded(link.phrase, wording) for wording in wordings):
                    source, target = ends
                    yield Finding(
                        "relationship",
                        source,
                        line.sentence,
                        type=known.name,
                        target=target,
                        confidence=OWN_TYPE_CONFIDENCE,
                    )
                    break


def _is_worded(phrase: str, wording: str) -> bool:
    wording = wording.replace("_", " ")
    stems = content_stems(wording)
    is_turned = ("by" in words_of(wording)) != ("by" in words_of(phrase))
    return bool(stems) and stems == content_stems(phrase) and not is_turned


def _members(briefing: Briefing) -> Iterator[Finding]:
    """Once the party has a name, its heroes belong to the group of that name."""
    if (group := party_name(briefing)) is None:
        return
    for hero in heroes_in(briefing):
        lines = [line for line in briefing.lines if hero in line.reading.named]
        if lines := [line for line in lines if group in line.reading.named] or lines:
            yield _membership(hero, group, lines[0])


def _kin(briefing: Briefing) -> Iterator[Finding]:
    """Ilse Varn is one of "the Varns", and of "House Varn"."""
    families = {
        word.removesuffix("s"): named
        for named in briefing.named
        if named.kind == "faction" and len(words := words_of(without_article(named.name))) <= 2
        for word in words
        if not is_everyday(word)
    }
    first_lines = {it: line for line in briefing.lines[::-1] for it in line.reading.named}
    for person, line in first_lines.items():
        *first, surname = words_of(person.name) or [""]
        is_one = first and person.kind == "character"
        if is_one and (family := families.get(surname.removesuffix("s"))):
            yield _membership(person, family, line)


def _membership(member: Named, group: Named, line: Line) -> Finding:
    return Finding(
        "relationship", member, line.sentence, type="member_of", target=group, confidence=INFERRED
    )
