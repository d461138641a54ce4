"""Following relationships one step, so that asking about the tavern brings its owner."""

from collections.abc import Sequence

from django.db.models import Q

from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from knowledge.models import Fact, FactKind
from shards.models import Shard

_PORTRAIT = (FactKind.DESCRIPTION, FactKind.STATUS, FactKind.STATE)


def one_step_from(
    viewpoint: Viewpoint, query: str, found: Sequence[Shard], *, most: int, where: Q
) -> list[Shard]:
    """Relationships of what a query names or best finds, then who is at their other ends."""
    directory, facts = directory_of(viewpoint), Fact.objects.canon(viewpoint)
    shards = Shard.objects.canon(viewpoint).filter(where)
    subjects = directory.named(query) or [mention.entity for mention in directory.mentions(query)]
    if not subjects:
        about = dict(facts.filter(pk__in=[s.pk for s in found]).values_list("pk", "entity"))
        best = next((about[shard.pk] for shard in found if shard.pk in about), None)
        subjects = list(filter(None, [directory.get(best)]))
    own = {member for known in subjects for member in known.member_ids}
    if not own:
        return []

    edges = facts.filter(
        Q(entity__any=own) | Q(target__any=own), kind=FactKind.RELATIONSHIP, ended=False
    )
    ends = {pk: pair for pk, *pair in edges.values_list("pk", "entity", "target")}
    rank = {shard.pk: at for at, shard in enumerate(found)}
    steps = sorted(shards.filter(id__any=ends), key=lambda s: (rank.get(s.pk, len(rank)), -s.pk))
    steps = steps[:most]
    neighbours = filter(None, (directory.get(end) for step in steps for end in ends[step.pk]))
    others = {member for known in neighbours for member in known.member_ids} - own
    portraits = facts.filter(entity__any=others, kind__in=_PORTRAIT).values_list("pk", flat=True)
    return [*steps, *shards.filter(id__any=list(portraits)).order_by("id")]
