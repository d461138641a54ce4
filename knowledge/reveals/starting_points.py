"""The bulk reveals that a table usually begins with, as far as they are still to be made."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlencode

from django.db.models import Q
from django.urls import reverse

from campaigns.models import Campaign, SourceKind
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.models import Entity
from knowledge.reveals.selection import revealable_sources
from shards.models import Shard, ShardRole

MOST_FOLDERS = 6


@dataclass(frozen=True)
class StartingPoint:
    label: str
    count: int  # of texts that the party has read nothing of
    url: str


def starting_points(campaign: Campaign) -> list[StartingPoint]:
    """What happened in play, and then the folders that hold the most wiki pages."""
    gm, page = gm_viewpoint(campaign), reverse("reveal-in-bulk", args=[campaign.pk])
    is_open = Q(role=ShardRole.PASSAGE, secret=False, source__isnull=False)
    told = Shard.objects.canon(party_viewpoint(campaign)).filter(is_open).values("source")
    canon = Shard.objects.canon(gm).filter(is_open).values("source")
    untold = revealable_sources(campaign).filter(pk__in=canon).exclude(pk__in=told)
    found = []
    played = untold.filter(kind__in=(SourceKind.SESSION_PLAY, SourceKind.SESSION_WRAP_UP))
    if count := played.count():
        found.append(StartingPoint("What happened in play", count, f"{page}?first_session=0"))
    notes = untold.filter(pk__in=Entity.objects.canon(gm).values("note")).exclude(folder="")
    folders = Counter(notes.order_by("folder").values_list("folder", flat=True))
    return found + [
        StartingPoint(folder, count, f"{page}?{urlencode({'folder': folder})}")
        for folder, count in folders.most_common(MOST_FOLDERS)
    ]
