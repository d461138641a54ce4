"""How often the GM accepts what each sub-agent suggests."""

from dataclasses import dataclass

from django.db.models import Count, Q

from campaigns.models import Campaign
from enrichment.agents import SUB_AGENTS
from enrichment.models import Proposer, SuggestionStatus
from enrichment.roster import suggestions_of


@dataclass(frozen=True)
class Rate:
    agent: str
    proposer: str
    accepted: int
    dismissed: int
    pending: int

    @property
    def decided(self) -> int:
        return self.accepted + self.dismissed


def acceptance_rates(campaign: Campaign) -> list[Rate]:
    own = suggestions_of(campaign).filter(kind__in=SUB_AGENTS, corrects=None)
    own = own.exclude(proposer=Proposer.CALLER)
    # These were never shown: they need a name or a type that was dismissed.
    own = own.exclude(status=SuggestionStatus.DISMISSED, decided_at=None)
    statuses = (SuggestionStatus.ACCEPTED, SuggestionStatus.DISMISSED, SuggestionStatus.PENDING)
    counts = [Count("id", filter=Q(status=status)) for status in statuses]
    rows = own.values_list("kind", "proposer").annotate(a=counts[0], d=counts[1], p=counts[2])
    order = list(SUB_AGENTS)
    return [
        Rate(SUB_AGENTS[kind].label, Proposer(proposer).label, *tally)
        for kind, proposer, *tally in sorted(rows, key=lambda row: (order.index(row[0]), row[1]))
    ]
