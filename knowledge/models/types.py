from django.db import models

from campaigns.models import CampaignOwned


class RelationshipType(CampaignOwned):
    name = models.CharField(max_length=100)
    inverse_name = models.CharField(max_length=100)
    label = models.CharField(max_length=100)
    inverse_label = models.CharField(max_length=100)
    description = models.TextField(blank=True)
    symmetric = models.BooleanField(default=False)
    template = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="type_once")]

    def __str__(self) -> str:
        return self.name


class TypeMapping(CampaignOwned):
    """Another wording of a type, remembered once the GM has mapped it."""

    name = models.CharField(max_length=100)
    type = models.ForeignKey(RelationshipType, models.CASCADE, related_name="+")
    reversed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="mapped_once")]

    def __str__(self) -> str:
        return self.name
