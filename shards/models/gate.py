"""The gate. Everything retrieved for a reader or a prompt comes through `canon(viewpoint)`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.db import models
from django.db.models import F, Q, QuerySet
from django.db.models.lookups import In

from campaigns.models import Campaign
from campaigns.models.scoping import ClosedManager, UnscopedQuery
from campaigns.viewpoints import Viewpoint

if TYPE_CHECKING:
    from shards.models.shard import Shard

M = TypeVar("M", bound=models.Model)


class _Among(models.Func):
    """`(x IN (...)) IS TRUE`, which PostgreSQL hashes once whatever its statistics say.

    Planned as a join, the same test took seconds right after a bulk load.
    """

    template = "((%(expressions)s) IS TRUE)"
    output_field = models.BooleanField()

    def __init__(self, column: str, subquery: QuerySet[Any, Any]) -> None:
        super().__init__(In(F(column), subquery))


def _checked(viewpoint: Viewpoint) -> Viewpoint:
    if not isinstance(viewpoint, Viewpoint):
        raise UnscopedQuery("canon() needs a viewpoint.")
    return viewpoint


def _reached_by(viewpoint: Viewpoint) -> Q:
    if viewpoint.moment is None:
        return Q()
    return Q(moment__isnull=True) | Q(moment__lte=viewpoint.moment)


def placements_read_by(viewpoint: Viewpoint) -> QuerySet[Any]:
    placements = apps.get_model("shards", "Placement").unfiltered.filter(
        _reached_by(viewpoint), dataset__in=sorted(viewpoint.datasets)
    )
    return placements if viewpoint.knows_self else placements.filter(innate=False)


class ShardGate(ClosedManager["Shard"]):
    def canon(
        self, viewpoint: Viewpoint, *, history: bool = False, among: Iterable[int] | None = None
    ) -> QuerySet["Shard"]:
        """The shards that the viewpoint may read. `history` keeps outdated versions too.

        `among` gives what filtering by those ids would, without a look at the other shards.
        """
        shards = self._known(_checked(viewpoint), None if among is None else list(among))
        if not history:
            latest = (
                (shards if among is None else self._known(viewpoint, None))
                .filter(lineage__isnull=False)
                .order_by("lineage", F("moment").desc(nulls_last=True), "-id")
                .distinct("lineage")
            )
            shards = shards.filter(Q(lineage__isnull=True) | Q(_Among("id", latest.values("id"))))
        return with_text(shards)

    def _known(self, viewpoint: Viewpoint, among: list[int] | None) -> QuerySet["Shard"]:
        shards = self._within(viewpoint.campaign).filter(_reached_by(viewpoint), status="approved")
        if not viewpoint.is_gm:
            placements = placements_read_by(viewpoint)
            if among is not None:
                placements = placements.filter(shard__any=among)
            shards = shards.filter(_Among("id", placements.values("shard")))
        return shards if among is None else shards.filter(id__any=among)


def with_text(shards: QuerySet["Shard"]) -> QuerySet["Shard"]:
    """Load each shard's text and source with it, but not the source's whole text."""
    return shards.select_related("content", "source").defer("source__text")


class ShardPartGate(ClosedManager[M]):
    def canon(
        self, viewpoint: Viewpoint, *, history: bool = False, among: Iterable[int] | None = None
    ) -> QuerySet[M]:
        """The rows whose shard the viewpoint may read."""
        ids = None if among is None else list(among)
        gate: ShardGate = apps.get_model("shards", "Shard").objects
        readable = gate.canon(viewpoint, history=history, among=ids).values("id")
        rows = self._within(viewpoint.campaign).filter(_Among("shard", readable))
        return rows if ids is None else rows.filter(shard__any=ids)


class ShardPart(models.Model):
    """A row that belongs to one shard, and is as secret as it."""

    # These tables are written in bulk, and their shard already holds the real foreign key.
    campaign = models.ForeignKey(
        Campaign, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )

    unfiltered: ClassVar[models.Manager[Self]] = models.Manager()
    objects: ClassVar[ShardPartGate[Self]] = ShardPartGate()

    class Meta:
        abstract = True
