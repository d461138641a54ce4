"""The triage page's contents, gathered in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from enrichment.cleanup import choice_in_words, choice_of
from enrichment.likeness import types_like
from enrichment.models import SuggestionKind
from enrichment.roster import End
from enrichment.text.sentences import PassageText, Sentence, said_in, sentences_of
from enrichment.triage.cards import Card, Group, Triage
from enrichment.triage.neighbours import mark_neighbours
from enrichment.triage.patches import corrected, news_in, patched
from enrichment.unread import canon_passages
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
class Section:
    group: Group
    sure: list[Shown]
    cards: list[Shown]
    rest: list[Shown]
    folded: int
    is_unfolded: bool

    @property
    def count(self) -> int:
        return len(self.group.cards) - self.folded

    @property
    def corrected_shards(self) -> list[Shard]:
        return [it.card.corrected.shard for it in self.cards if it.card.corrected]

    @property
    def sure_ids(self) -> str:
        return " ".join(str(shown.card.id) for shown in self.sure)

    @property
    def beyond(self) -> int:
        """Those left off the page, which move up as the others are decided."""
        wanted = len(self.group.cards) if self.is_unfolded else self.count
        return wanted - len(self.sure) - len(self.cards) - len(self.rest)


def sections_of(triage: Triage, unfolded: Collection[str]) -> list[Section]:
    sections = [_section(triage, group, group.kind in unfolded) for group in triage.groups]
    shown = [it for section in sections for it in (*section.sure, *section.cards, *section.rest)]
    ids = {it.card.suggestion.passage_id or 0 for it in shown}
    rows = canon_passages(triage.roster.campaign).filter(id__any=ids)
    passages = {
        pk: sentences_of([PassageText(pk, text)])
        for pk, text in rows.values_list("id", "content__text")
    }
    for it in shown:
        it.passage = passages.get(it.card.suggestion.passage_id or 0, [])
    return sections


def _section(triage: Triage, group: Group, is_unfolded: bool) -> Section:
    def show(cards: list[Card]) -> list[Shown]:
        return [Shown(card, triage) for card in cards]

    best = [card for card in group.cards if not card.suggestion.folded]
    rest = [card for card in group.cards if card.suggestion.folded]
    if group.kind == SuggestionKind.LOG_ENTRY:
        best.sort(key=lambda card: (card.suggestion.session or 0, card.id))
    best.sort(key=lambda card: not card.corrected)
    sure = [card for card in best if card.suggestion.sure][:CARDS_PER_GROUP]
    others = [card for card in best if not card.suggestion.sure][:CARDS_PER_GROUP]
    unfolded = rest[:CARDS_PER_GROUP] if is_unfolded else []
    mark_neighbours(triage, [*sure, *others, *unfolded])
    return Section(
        group,
        # One that is much like another needs a look of its own.
        sure=show([card for card in sure if not card.neighbour]),
        cards=show([*others, *(card for card in sure if card.neighbour)]),
        rest=show(unfolded),
        folded=len(rest),
        is_unfolded=is_unfolded,
    )


def _end_of(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return "…" + text[-CONTEXT_CHARACTERS:].split(" ", 1)[-1]


def _start_of(text: str) -> str:
    if len(text) <= CONTEXT_CHARACTERS:
        return text
    return text[:CONTEXT_CHARACTERS].rsplit(" ", 1)[0] + "…"
