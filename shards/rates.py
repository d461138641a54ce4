"""How the GM has decided: by resource, by type of file and by reason."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from campaigns.models import Campaign
from shards.models import Decision, Origin, Status, Upload
from shards.staging import shards_for_review


@dataclass
class Tally:
    staging: int = 0
    approved: int = 0
    rejected: int = 0

    def add(self, status: str, count: int) -> None:
        setattr(self, status, getattr(self, status) + count)

    @property
    def decided(self) -> int:
        return self.approved + self.rejected

    @property
    def total(self) -> int:
        return self.staging + self.decided


@dataclass
class Rates:
    by_resource: dict[int, Tally]
    by_format: list[tuple[str, Tally]]
    by_reason: list[tuple[str, int]]
    rejected: int


def review_rates(campaign: Campaign, where: Q | None = None) -> Rates:
    shards = shards_for_review(campaign).filter(where or Q()).order_by()
    formats = dict(Upload.objects.of(campaign).values_list("pk", "format"))
    by_resource: dict[int, Tally] = defaultdict(Tally)
    by_format: dict[str, Tally] = defaultdict(Tally)
    counts = shards.exclude(origin=Origin.CONTEXT).annotate(
        pile=Coalesce("source__parent", "source")
    )
    for pile, status, count in counts.values_list("pile", "status").annotate(Count("id")):
        by_resource[pile].add(status, count)
        by_format[formats[pile].upper() if pile in formats else "Conversation"].add(status, count)
    latest = (
        Decision.unfiltered.filter(shard__in=shards.filter(status=Status.REJECTED).values("id"))
        .order_by("shard_id", "-id")
        .distinct("shard_id")
    )
    reasons = Counter(latest.values_list("reason", flat=True))
    decided = sorted((name, tally) for name, tally in by_format.items() if tally.decided)
    return Rates(by_resource, decided, reasons.most_common(20), reasons.total())


def decisions_on(campaign: Campaign, shard_ids: list[int]) -> list[Decision]:
    """Oldest first."""
    decisions = Decision.unfiltered.filter(campaign=campaign, shard__any=shard_ids)
    return list(decisions.select_related("user").order_by("id"))
