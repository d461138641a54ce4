"""How many times a source of each kind is enriched without being asked."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction

from campaigns.errors import BadInput
from campaigns.limits import checked_choice
from campaigns.models import Campaign, Source, SourceKind
from enrichment.models import EnrichmentHistory, EnrichmentSettings

MOST_RUNS = 1_000_000
DEFAULT_BUDGETS: dict[str, int | None] = {
    SourceKind.OVERVIEW: 3,
    SourceKind.CHAPTER: 5,
    SourceKind.SESSION_SETUP: 3,
    SourceKind.SESSION_PLAY: None,
    SourceKind.SESSION_WRAP_UP: 3,
    SourceKind.NOTE: 3,
    SourceKind.CONTEXT: 3,
    SourceKind.CHARACTER_SHEET: 3,
    SourceKind.RESOURCE: 3,
}


@dataclass(frozen=True)
class Budgets:
    """None means no limit."""

    enabled: bool
    budgets: dict[str, int | None]

    def of(self, source: Source) -> int | None:
        is_scene = source.kind == SourceKind.SCENE
        return self.budgets.get(SourceKind.SESSION_PLAY if is_scene else source.kind, 0)

    def allow(self, source: Source) -> bool:
        budget = self.of(source)
        return budget is None or runs_spent(source) < budget


def budgets_of(campaign: Campaign) -> Budgets:
    saved = EnrichmentSettings.objects.of(campaign).first() or EnrichmentSettings()
    defaults = {str(kind): budget for kind, budget in DEFAULT_BUDGETS.items()}
    return Budgets(saved.enabled, defaults | saved.budgets)


def history_of(source: Source) -> EnrichmentHistory | None:
    return EnrichmentHistory.objects.of(source.campaign).filter(source=source).first()


def runs_spent(source: Source) -> int:
    history = history_of(source)
    return history.enrichment_count if history else 0


@transaction.atomic
def change_budgets(
    campaign: Campaign,
    *,
    enabled: bool | None = None,
    budgets: Mapping[str, int | None] | None = None,
) -> Budgets:
    for kind, budget in (budgets or {}).items():
        checked_choice(kind, DEFAULT_BUDGETS, what="A budget's kind")
        if budget is not None and not 0 <= budget <= MOST_RUNS:
            raise BadInput(f"A budget is between 0 and {MOST_RUNS:,}, or null for no limit.")
    rows = EnrichmentSettings.objects.of(campaign).select_for_update()
    saved, _ = rows.get_or_create(campaign=campaign)
    saved.enabled = saved.enabled if enabled is None else enabled
    saved.budgets |= budgets or {}
    saved.save()
    return budgets_of(campaign)
