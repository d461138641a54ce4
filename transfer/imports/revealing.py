"""Showing the party what the format marks as public, when the GM asked for that."""

from collections.abc import Sequence

from shards.placements import datasets_named, reveal_shards, reveal_source
from transfer.imports.ledger import Ledger
from transfer.imports.planning import PlannedSource, plan_facts
from transfer.imports.subjects import Subjects
from transfer.models import ImportedFact


class Revealer:
    def __init__(self, ledger: Ledger, subjects: Subjects, public: Sequence[PlannedSource]) -> None:
        self.ledger, self.campaign, self.subjects = ledger, ledger.campaign, subjects
        self.party = datasets_named(self.campaign, ["main"])
        self.public_keys = {source.note.key for source in public}

    def reveal(self, batch: Sequence[PlannedSource]) -> None:
        shard_ids = []
        for planned in batch:
            row = self.ledger.notes.get(planned.key)
            if not row or not row.source or row.revealed:
                continue
            reveal_source(row.source, self.party)
            row.revealed = True
            row.save(update_fields=["revealed"])
            if row.entity_id and self.subjects.is_usable(row.entity_id):
                records = ImportedFact.objects.of(self.campaign).filter(
                    note=row,
                    slot__in=self._public_slots(planned),
                    fact__shard__secret=False,
                )
                shard_ids += [self.subjects.names[row.entity_id].pk]
                shard_ids += records.values_list("fact", flat=True)
        reveal_shards(self.campaign, shard_ids, self.party)

    def _public_slots(self, planned: PlannedSource) -> list[str]:
        """A relationship would reveal the name at its other end, so that must be public too."""
        return [
            fact.slot
            for fact in plan_facts(planned.note, self.ledger.choices)
            if fact.visibility == "public"
            if not fact.target or fact.target.key in self.public_keys
        ]
