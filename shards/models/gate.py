"""The gate. Everything retrieved for a reader or a prompt comes through `canon(viewpoint)`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.apps import apps
from django.db import models
from django.db.models import ExpressionWrapper, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import In

from campaigns.models import Campaign, Dataset
from campaigns.models.scoping import ClosedManager, UnscopedQuery
from campaigns.viewpoints import Viewpoint
from shards.models.wording import worded_for

if TYPE_CHECKING:
    from shards.models.shard import Shard

M = TypeVar("M", bound=models.Model)
# A passage is the first of its versions, even if a file's newer text has taken its place since.
IS_PASSAGE = ExpressionWrapper(Q(role="passage"), models.BooleanField())


class _Among(models.Func):
    """`(x IN (...)) IS TRUE`, which PostgreSQL hashes once whatever its statistics say.

    Planned as a join, the same test took seconds right after a bulk load.
    """

    template = "((%(expressions)s) IS TRUE)"
    output_field = models.BooleanField()

    def __init__(self, column: str, subquery: QuerySet[Any, Any]) -> None:
        super().__init__(In(F(column), subquery))


def _checked(viewpoint: Viewpoint) -> Viewpoint:
    if not isinstance(viewpoint, Viewpoint) or getattr(viewpoint.campaign, "pk", None) is None:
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
    if viewpoint.knows_self:
        return placements
    placements = placements.filter(innate=False)
    return placements.exclude(_withheld_from(viewpoint)) if viewpoint.key.isdigit() else placements


def _withheld_from(viewpoint: Viewpoint) -> Q:
    """The party's placements that one of its characters has no share in."""
    rows = apps.get_model("shards", "Withholding").unfiltered
    withheld = rows.filter(dataset__in=sorted(viewpoint.datasets)).values("shard")
    party = Dataset.objects.of(viewpoint.campaign).filter(kind=Dataset.Kind.MAIN).values("id")
    return Q(_Among("shard", withheld)) & Q(_Among("dataset", party))


def _every_shard() -> QuerySet["Shard"]:
    return apps.get_model("shards", "Shard").unfiltered.all()


def _known_to(viewpoint: Viewpoint, among: list[int] | None = None) -> Q:
    """Approved, placed where the viewpoint reads, and dating from its moment or earlier."""
    known = Q(campaign=viewpoint.campaign, status="approved") & _reached_by(viewpoint)
    if not viewpoint.is_gm:
        placements = placements_read_by(viewpoint)
        if among is not None:
            placements = placements.filter(shard__any=among)
        known &= Q(_Among("id", placements.values("shard")))
    return known if among is None else known & Q(id__any=among)


def _canon_to(viewpoint: Viewpoint, history: bool, among: list[int] | None) -> Q:
    """The gate, as a condition on a shard."""
    known = _known_to(_checked(viewpoint), among)
    if history:
        return known
    latest = (
        _every_shard()
        .filter(known if among is None else _known_to(viewpoint), lineage__isnull=False)
        .order_by("lineage", IS_PASSAGE.asc(), F("moment").desc(nulls_last=True), "-id")
        .distinct("lineage")
    )
    return known & (Q(lineage__isnull=True) | Q(_Among("id", latest.values("id"))))


class ShardGate(ClosedManager["Shard"]):
    def canon(
        self, viewpoint: Viewpoint, *, history: bool = False, among: Iterable[int] | None = None
    ) -> QuerySet["Shard"]:
        """The shards that the viewpoint may read. `history` keeps outdated versions too.

        `among` gives what filtering by those ids would, without a look at the other shards.
        """
        condition = _canon_to(viewpoint, history, None if among is None else list(among))
        return with_text(worded_for(viewpoint, _every_shard()).filter(condition))


def with_text(shards: QuerySet["Shard"]) -> QuerySet["Shard"]:
    """Load each shard's text and source with it, but not the source's whole text."""
    return shards.select_related("content", "source").defer("source__text")


class ShardPartGate(ClosedManager[M]):
    def canon(
        self, viewpoint: Viewpoint, *, history: bool = False, among: Iterable[int] | None = None
    ) -> QuerySet[M]:
        """The rows whose shard the viewpoint may read."""
        ids = None if among is None else list(among)
        # The condition is selected rather than filtered by, so the only plan is a lookup by key.
        # As a set, all of canon would be gathered even for one row.
        is_canon = ExpressionWrapper(_canon_to(viewpoint, history, ids), models.BooleanField())
        its_shard = _every_shard().filter(pk=OuterRef("shard")).values(is_canon=is_canon)
        rows = worded_for(viewpoint, self._within(viewpoint.campaign)).filter(Subquery(its_shard))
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
