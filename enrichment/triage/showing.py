"""The triage page's contents, gathered in a fixed number of queries."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from zlib import crc32

from enrichment.cleanup import choice_in_words, choice_of
from enrichment.likeness import types_like
from enrichment.models import SuggestionKind
from enrichment.ranking import BEST, PASSING, Ranked, best_cards
from enrichment.roster import End
from enrichment.sets import TriageSet
from enrichment.text.sentences import PassageText, Sentence, said_in, sentences_of
from enrichment.triage.cards import Card, Group, Triage, gathered
from enrichment.triage.neighbours import mark_neighbours
from enrichment.triage.patches import corrected, news_in, patched
from enrichment.unread import canon_passages
from knowledge.holding import holders_of
from prose.differences import Piece, differences
from prose.plain import plain_text
from prose.sameness import same_words
from shards.models import Shard
from shards.readers.markdown import split_secrets

CARDS_PER_GROUP = 50
CONTEXT_CHARACTERS = 140


class Quote(NamedTuple):
    before: str
    text: str
    after: str


@dataclass
class Shown:
    """A card, with what its template needs."""

    card: Card
    triage: Triage
    passage: list[Sentence] = field(default_factory=list)

    @property
    def needs_a_look(self) -> bool:
        """Whether it is left out when several are accepted with one press."""
        card, is_type = self.card, self.card.kind == SuggestionKind.RELATIONSHIP_TYPE
        return bool(is_type or card.locked or card.corrected or card.neighbour or card.conflicts)

    @property
    def repeats_its_quote(self) -> bool:
        return bool(self.quote and same_words(self.quote.text, self.card.suggestion.text))

    @property
    def former_holders(self) -> list[str]:
        roster, item, holder = self.triage.roster, self.card.subject.known, self.card.holder
        if not (item and holder):
            return []
        holders = holders_of(item, self.triage.graph, roster.book).values()
        return [known.name for known in holders if known is not holder.known]

    @cached_property
    def quote(self) -> Quote | None:
        raw = self.card.suggestion.quote
        for place, sentence in enumerate(self.passage):
            if sentence.raw == raw:
                before, after = (
                    " ".join(it.text for it in part if it.paragraph == sentence.paragraph)
                    for part in (self.passage[:place], self.passage[place + 1 :])
                )
                return Quote(_end_of(before), sentence.text, _start_of(after))
        return Quote("", said_in(raw), "") if raw else None

    @cached_property
    def changes(self) -> list[Piece]:
        suggestion, subject = self.card.suggestion, self.card.subject
        if fact := self.card.corrected:
            if self.card.tie:
                return differences(suggestion.replaces, suggestion.text)
            now = corrected(fact.value, suggestion.text, suggestion.replaces)
            label = f"{fact.label}: " if fact.label else ""
            return differences(label + fact.value, label + now)
        old = self.triage.roster.description(subject, secret=suggestion.secret)
        newcomer = self.triage.newcomers.get(subject.key)
        if newcomer and newcomer.suggestion.secret == suggestion.secret:
            old = newcomer.suggestion.text
        return differences(old, patched(old, suggestion.text, suggestion.replaces))

    @property
    def news(self) -> str:
        """All that others read of a description when it is accepted for them, if not the whole."""
        it, has_more = self.card.suggestion, any(piece.kind == "same" for piece in self.changes)
        return news_in(split_secrets(it.text)[0], it.replaces) if has_more and not it.secret else ""

    @property
    def rewording(self) -> list[Piece]:
        """The edit behind a correction, unless the correction is that very edit."""
        it = self.card.suggestion
        if same_words(it.replaces, it.old_quote) and same_words(it.text, it.quote):
            return []
        return differences(plain_text(it.old_quote), plain_text(it.quote))

    @property
    def moved_from(self) -> End | None:
        """Whom a corrected log entry is about now, if it would go to someone else."""
        fact = self.card.corrected
        owner = self.triage.roster.end("", "", fact.entity_id) if fact and not fact.type else None
        return owner if owner and owner.key != self.card.subject.key else None

    @cached_property
    def similar(self) -> list[tuple[str, str]]:
        """The choice and the label of the three nearest types."""
        book = self.triage.roster.book
        like = types_like(self.card.suggestion.type_name, book.types)[:3]
        choices = (choice_of(it.name, it.reverse) for it in like)
        return [(choice, choice_in_words(choice, book)) for choice in choices]


@dataclass
class Gathered:
    """One group's suggestions about one entity, which one press accepts."""

    about: End
    members: list[Shown]
    # All that is on the page about them, in every group.
    everything: list[int] = field(default_factory=list)
    # What accepting it brings along, if they are new.
    newcomer: Card | None = None

    @property
    def plain(self) -> list[Shown]:
        return [it for it in self.members if not it.needs_a_look]

    @property
    def apart(self) -> list[Shown]:
        return [it for it in self.members if it.needs_a_look]

    @property
    def is_several(self) -> bool:
        return len(self.members) > 1

    @property
    def how_many(self) -> str:
        """Those that need a look come last, and are left."""
        count = len(self.plain)
        if self.apart:
            return "the first" if count == 1 else f"the first {count}"
        return "both" if count == 2 else f"all {count}"

    @property
    def ids(self) -> str:
        return _joined(it.card.id for it in self.plain)

    @property
    def all_ids(self) -> str:
        return _joined(self.everything)

    @property
    def key(self) -> str:
        """The same after any of its members is decided, so that the cursor can stay on it."""
        first = self.members[0].card
        return f"{first.kind}-{crc32(self.about.name.encode())}-{first.suggestion.folded:d}"

    @property
    def is_revealable(self) -> bool:
        return not all(it.card.suggestion.secret for it in self.plain)

    @property
    def has_more_elsewhere(self) -> bool:
        return bool(self.plain) and len(self.everything) > len(self.plain)


@dataclass
class GroupShown:
    group: Group
    best: list[Gathered]
    rest: list[Gathered]
    folded: int
    is_unfolded: bool

    @property
    def shown(self) -> list[Shown]:
        return [it for together in (*self.best, *self.rest) for it in together.members]

    @property
    def count(self) -> int:
        return len(self.group.cards) - self.folded

    @property
    def is_any_locked(self) -> bool:
        return any(it.card.locked for it in self.shown)

    @property
    def corrected_shards(self) -> list[Shard]:
        return [it.card.corrected.shard for it in self.shown if it.card.corrected]

    @property
    def beyond(self) -> int:
        """Those left off the page, which move up as the others are decided."""
        return len(self.group.cards) - len(self.shown) if self.is_unfolded else 0


def groups_shown(
    triage: Triage, unfolded: Collection[str], within: TriageSet | None = None
) -> list[GroupShown]:
    groups = triage.groups_of(within)
    best = _best_ids(triage, [card for group in groups for card in group.cards])
    sections = [_section(triage, group, best, group.kind in unfolded) for group in groups]
    shown = [it for section in sections for it in section.shown]
    mark_neighbours(triage, [it.card for it in shown])
    _load_passages(triage, shown)
    return sections


def gather_across_groups(sections: list[GroupShown]) -> list[int]:
    """Once conflicts are marked. Returns all that one press may accept."""
    every = [it for section in sections for it in (*section.best, *section.rest)]
    about = defaultdict(list)
    for together in every:
        for card in (it.card for it in together.plain):
            ends = (card.tie.source, card.tie.target) if card.tie else (together.about,)
            for end in ends:
                about[end.key].append(card.id)
    for together in every:
        together.everything = about[together.about.key]
    return [it.card.id for section in sections for card in section.best for it in card.plain]


def _best_ids(triage: Triage, cards: list[Card]) -> set[int]:
    """A run has folded its own. This holds an import's many notes to one page's worth too."""
    unfolded = [card for card in cards if not card.suggestion.folded]
    types = [card.id for card in unfolded if card.kind == SuggestionKind.RELATIONSHIP_TYPE]
    types = types[: BEST // 2 if len(unfolded) > len(types) else BEST]
    ranked = (
        Ranked(card.id, card.kind, max(card.suggestion.score, PASSING), about=str(together[0].id))
        for together in gathered(unfolded, triage.roster)
        for card in together
        if card.kind != SuggestionKind.RELATIONSHIP_TYPE
    )
    return {*types, *(it.id for card in best_cards(ranked, BEST - len(types)) for it in card)}


def _section(triage: Triage, group: Group, best: set[int], is_unfolded: bool) -> GroupShown:
    def show(cards: list[Card]) -> list[Gathered]:
        return [_gathered(triage, together) for together in gathered(cards, triage.roster)]

    rest = [card for card in group.cards if card.id not in best]
    return GroupShown(
        group,
        best=show([card for card in group.cards if card.id in best]),
        rest=show(rest[:CARDS_PER_GROUP] if is_unfolded else []),
        folded=len(rest),
        is_unfolded=is_unfolded,
    )


def _gathered(triage: Triage, cards: list[Card]) -> Gathered:
    if cards[0].kind == SuggestionKind.LOG_ENTRY:
        cards.sort(key=lambda card: (card.suggestion.session or 0, card.id))
    about = triage.roster.about(cards[0].suggestion)
    is_brought = cards[0].kind not in (SuggestionKind.ENTITY, SuggestionKind.RELATIONSHIP_TYPE)
    newcomer = triage.newcomers.get(about.key) if is_brought else None
    return Gathered(about, [Shown(card, triage) for card in cards], newcomer=newcomer)


def _load_passages(triage: Triage, shown: list[Shown]) -> None:
    ids = {it.card.suggestion.passage_id or 0 for it in shown}
    rows = canon_passages(triage.roster.campaign).filter(id__any=ids)
    passages = {
        pk: sentences_of([PassageText(pk, text)])
        for pk, text in rows.values_list("id", "content__text")
    }
    for it in shown:
        it.passage = passages.get(it.card.suggestion.passage_id or 0, [])


def _joined(ids: Iterable[int]) -> str:
    return " ".join(map(str, ids))


def _end_of(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return "…" + text[-CONTEXT_CHARACTERS:].split(" ", 1)[-1]


def _start_of(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return text[:CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + "…"
