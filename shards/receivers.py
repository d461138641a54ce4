"""Keeps a campaign's title and description in canon, and its vectors filled in."""

from dataclasses import replace
from typing import Any

from django.dispatch import receiver

from campaigns import signals
from campaigns.jobs.queue import enqueue
from campaigns.models import Campaign, Source, SourceKind
from shards.cutting import cut_markdown
from shards.passages import sync_passages
from shards.readers.document import Passage
from shards.reindexing import reindex
from shards.vectors import catch_up


@receiver([signals.campaign_created, signals.campaign_changed])
def index_campaign(campaign: Campaign, language_changed: bool = False, **_: Any) -> None:
    about, _created = Source.objects.of(campaign).get_or_create(
        campaign=campaign, kind=SourceKind.ABOUT, defaults={"title": "About the campaign"}
    )
    description = [
        replace(passage, headings=passage.headings or ("Campaign description",))
        for passage in cut_markdown(campaign.description)
    ]
    sync_passages(about, [Passage(campaign.name, ("Campaign title",)), *description])
    if language_changed:
        enqueue(reindex, campaign, key="language", vectors=False)


@receiver(signals.sweeping)
def fill_in_vectors(**_: Any) -> None:
    catch_up()
