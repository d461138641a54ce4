"""The triage page's contents, gathered in a fixed number of queries."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from enrichment.cleanup import choice_in_words, choice_of
from enrichment.likeness import types_like
from enrichment.models import SuggestionKind
from enrichment.text.sentences import PassageText, Sentence, said_in, sentences_of
from enrichment.triage.cards import Card, Group, Triage
from enrichment.triage.patches import patched
from enrichment.unread import canon_passages
from prose.differences import Piece, differences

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

    @property
    def changes(self) -> list[Piece]:
        suggestion, subject = self.card.suggestion, self.card.subject
        old = self.triage.roster.description(subject, secret=suggestion.secret)
        newcomer = self.triage.newcomers.get(subject.key)
        if newcomer and newcomer.suggestion.secret == suggestion.secret:
            old = newcomer.suggestion.text
        return differences(old, patched(old, suggestion.text, suggestion.replaces))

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
        return [Shown(card, triage) for card in cards[:CARDS_PER_GROUP]]

    best = [card for card in group.cards if not card.suggestion.folded]
    rest = [card for card in group.cards if card.suggestion.folded]
    if group.kind == SuggestionKind.LOG_ENTRY:
        best.sort(key=lambda card: (card.suggestion.session or 0, card.id))
    return Section(
        group,
        sure=show([card for card in best if card.suggestion.sure]),
        cards=show([card for card in best if not card.suggestion.sure]),
        rest=show(rest) if is_unfolded else [],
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
