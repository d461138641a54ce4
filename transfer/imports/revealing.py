"""Showing the party what the format marks as public, when the GM asked for that."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from campaigns.models import Source
from prose.quotes import holds_quote
from shards.held_back import doubt_about_source, doubts_in
from shards.models import ShardRole
from shards.placements import datasets_named, hold_back, reveal_shards, reveal_source
from shards.readers.labels import hints_at_secrecy
from shards.staging import shards_for_review
from transfer.imports.ledger import Ledger
from transfer.imports.planning import PlannedFact, PlannedSource, plan_facts
from transfer.imports.subjects import Subjects
from transfer.models import ImportedFact


class Revealer:
    def __init__(self, ledger: Ledger, subjects: Subjects, public: Sequence[PlannedSource]) -> None:
        self.ledger, self.campaign, self.subjects = ledger, ledger.campaign, subjects
        self.party = datasets_named(self.campaign, ["main"])
        self.public_keys = {
            planned.note.key
            for planned in public
            if (row := ledger.notes.get(planned.key))
            if not (row.source and doubt_about_source(row.source))
        }

    def reveal(self, batch: Sequence[PlannedSource]) -> None:
        shard_ids = []
        for planned in batch:
            row = self.ledger.notes.get(planned.key)
            if not row or not row.source or row.revealed:
                continue
            reveal_source(row.source, self.party)
            row.revealed = True
            row.save(update_fields=["revealed"])
            held_back = self._held_back_texts(row.source)
            self.ledger.report.held_back += len(held_back)
            is_public = planned.note.key in self.public_keys
            if is_public and row.entity_id and self.subjects.is_usable(row.entity_id):
                records = ImportedFact.objects.of(self.campaign).filter(
                    note=row,
                    slot__in=self._public_slots(planned, held_back),
                    fact__shard__secret=False,
                )
                shard_ids += [self.subjects.names[row.entity_id].pk]
                shard_ids += records.values_list("fact", flat=True)
        reveal_shards(self.campaign, shard_ids, self.party)

    def _held_back_texts(self, source: Source) -> list[str]:
        shards = shards_for_review(self.campaign).filter(role=ShardRole.PASSAGE, secret=False)
        passages = shards.filter(source=source).in_bulk()
        return [passages[pk].text for pk in doubts_in(source, passages.values())]

    def _public_slots(self, planned: PlannedSource, held_back: list[str]) -> list[str]:
        """A relationship would reveal the name at its other end, so that must be public too."""
        return [
            fact.slot
            for fact in plan_facts(planned.note, self.ledger.choices)
            if fact.visibility == "public" and not _is_doubtful(fact, held_back)
            if not fact.target or fact.target.key in self.public_keys
        ]


def _is_doubtful(fact: PlannedFact, held_back: list[str]) -> bool:
    words = fact.quote or fact.value
    stands_in = (words in text or holds_quote(text, words) for text in held_back)
    return hints_at_secrecy(fact.label) or any(stands_in)


@contextmanager
def holding_back_moved(ledger: Ledger, batch: Sequence[PlannedSource]) -> Iterator[None]:
    """A note whose new folder, title or tag is doubtful is taken back, as a new one would wait."""

    def doubtful_sources() -> dict[int, Source]:
        rows = (ledger.notes.get(planned.key) for planned in batch)
        sources = Source.objects.of(ledger.campaign).defer("text")
        known = sources.filter(pk__any=[row.source_id for row in rows if row and row.source_id])
        return {source.pk: source for source in known if doubt_about_source(source)}

    had_source = {row.source_id for it in batch if (row := ledger.notes.get(it.key))}
    before = doubtful_sources()
    yield
    for pk, source in doubtful_sources().items():
        if pk in had_source and pk not in before:
            shards = shards_for_review(ledger.campaign).filter(source=source)
            hold_back(source, list(shards.values_list("id", flat=True)))
