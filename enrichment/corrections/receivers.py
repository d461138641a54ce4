from typing import Any

from django.dispatch import receiver

from campaigns.models import Campaign
from enrichment.corrections.offering import offer_corrections
from shards.evidence import Rewording
from shards.signals import quotes_reworded


@receiver(quotes_reworded)
def offer_to_correct(campaign: Campaign, rewordings: list[Rewording], **_: Any) -> None:
    offer_corrections(campaign, rewordings)
