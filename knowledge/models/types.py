from typing import Any

from django.db import models

from campaigns.models import CampaignOwned
from prose.sameness import word_key

# The type of a relationship that no other fits, and that its label alone describes.
GENERAL = "connected_to"


def tie_key(name: str, inverse: str, source: Any, target: Any, label: str = "") -> Any:
    """Equal for all the ways to word one relationship. Only general ones differ by label."""
    words = f":{word_key(label)}" if name == GENERAL and label else ""
    return min((name + words, source, target), (inverse + words, target, source))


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
