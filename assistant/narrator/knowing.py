"""What one character knows, for the GM who is about to play them."""

from dataclasses import dataclass, replace

from django.db.models import F, QuerySet

from campaigns.viewpoints import Viewpoint, character_viewpoint, gm_viewpoint
from knowledge.directory import Known
from knowledge.models import Entity, Fact, FactKind
from knowledge.models.facts import NAMING
from shards.models import Shard, ShardRole
from shards.placements import datasets_named


@dataclass(frozen=True)
class Knowledge:
    own: QuerySet[Shard]  # newest first, without names and what everyone knows
    common: int
    # Their own note, if they have read none of it.
    unread_note_id: int | None


def knowledge_of(gm: Viewpoint, character: Known) -> Knowledge:
    """As of the GM's moment."""
    campaign = gm.campaign
    theirs = character_viewpoint(campaign, character.id).at(gm.moment)
    everyone = replace(theirs, datasets=frozenset(datasets_named(campaign, ["world"])))
    idle = Fact.objects.canon(theirs).filter(kind__in=(*NAMING, FactKind.PORTRAIT))
    known = Shard.objects.canon(theirs).exclude(id__in=idle.values("shard"))
    common = Shard.objects.canon(everyone).values("id")
    now = gm_viewpoint(campaign)
    note = Entity.objects.canon(now).filter(pk=character.id).values("note")
    written = Shard.objects.canon(now).filter(source__in=note, role=ShardRole.PASSAGE, secret=False)
    read = Shard.objects.canon(theirs.at(None), history=True).filter(id__in=written.values("id"))
    return Knowledge(
        own=known.exclude(id__in=common).order_by(
            F("moment").desc(nulls_last=True), "source", "position", "id"
        ),
        common=known.filter(id__in=common).count(),
        unread_note_id=None if read.exists() else written.values_list("source", flat=True).first(),
    )
