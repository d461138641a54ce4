"""A correction reaches all who know its fact, so it must bring no words that are kept from them."""

from collections.abc import Iterable

from campaigns.models import Dataset
from campaigns.viewpoints import gm_viewpoint
from enrichment.triage.telling import read_with
from knowledge.models import Fact
from shards.held_back import is_spoken
from shards.models import Placement, Shard, SourcePlacement
from shards.readers.doubt import doubt_about


def is_kept_from_knowers(passage: Shard, facts: Iterable[Fact]) -> bool:
    """Whether it is secret, doubtful or left out of its source's reveal, for any who know them.

    A source that they read nothing of is not that: the GM tells them its facts instead.
    """
    campaign = passage.campaign
    placed = Placement.objects.canon(gm_viewpoint(campaign), history=True).filter(innate=False)
    knowing = placed.filter(shard__any=[fact.pk for fact in facts]).values("dataset")
    readers = set(placed.filter(shard=passage).values_list("dataset", flat=True))
    knowers = (
        read_with(campaign, it) for it in Dataset.objects.of(campaign).filter(pk__in=knowing)
    )
    if not (unaware := [datasets for datasets in knowers if datasets.isdisjoint(readers)]):
        return False
    spoken = passage.source is not None and is_spoken(passage.source)
    if passage.secret or doubt_about(passage.text, passage.content.headings, spoken=spoken):
        return True
    revealed = SourcePlacement.objects.of(campaign).filter(source=passage.source_id or 0)
    return revealed.filter(dataset__any=[pk for datasets in unaware for pk in datasets]).exists()
