from django.db import models
from django.db.models.functions import Lower

from campaigns.models import CampaignOwned


class OwnKind(CampaignOwned):
    """A kind that the GM added. Its entities behave as those of the built-in kind `base`."""

    name = models.CharField(max_length=60)
    plural = models.CharField(max_length=60)
    base = models.CharField(max_length=20)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint("campaign", Lower("name"), name="own_kind_once")]

    def __str__(self) -> str:
        return self.name


class SavedTable(CampaignOwned):
    name = models.CharField(max_length=60)
    query = models.TextField(help_text="Its filters, columns and order, as in its address.")

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="table_once")]

    def __str__(self) -> str:
        return self.name
