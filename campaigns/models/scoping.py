"""Managers that fail closed: no campaign, no rows."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar

from django.db import models

if TYPE_CHECKING:
    from campaigns.models.campaign import Campaign

M = TypeVar("M", bound=models.Model)


class UnscopedQuery(RuntimeError):
    """Code asked for campaign content without saying whose."""


class ClosedManager(models.Manager[M]):
    def get_queryset(self) -> models.QuerySet[M]:
        raise UnscopedQuery(f"{self.model.__name__}.objects needs a campaign or a viewpoint.")

    def _within(self, campaign: "Campaign | None") -> models.QuerySet[M]:
        if campaign is None or campaign.pk is None:
            raise UnscopedQuery(f"{self.model.__name__}.objects was given no campaign.")
        return super().get_queryset().filter(campaign=campaign)

    def create(self, **fields: Any) -> M:
        return super().get_queryset().create(**fields)

    def bulk_create(self, objs: Iterable[M], *args: Any, **options: Any) -> list[M]:
        return super().get_queryset().bulk_create(objs, *args, **options)


class ScopedManager(ClosedManager[M]):
    def of(self, campaign: "Campaign") -> models.QuerySet[M]:
        return self._within(campaign)


class CampaignOwned(models.Model):
    """The GM's working material. It is not gated, so it must never reach a player's page."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="+")

    # First, and so the default that Django's admin, forms and cascades use.
    unfiltered: ClassVar[models.Manager[Self]] = models.Manager()
    objects: ClassVar[ScopedManager[Self]] = ScopedManager()

    class Meta:
        abstract = True


@models.Field.register_lookup
@models.ForeignObject.register_lookup
class AnyOf(models.Lookup):
    """`id__any=ids` sends a long list as one array rather than as a parameter each."""

    lookup_name = "any"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        ids = ",".join(str(int(value)) for value in self.rhs)
        return f"{column} = ANY(%s::bigint[])", (*params, "{" + ids + "}")
