from django.db import models

from campaigns.models import Dataset
from shards.models.gate import ShardPart
from shards.models.shard import Shard


class Withholding(ShardPart):
    """The party knows a shard, but this character does not learn it through the party."""

    shard = models.ForeignKey(Shard, models.CASCADE, related_name="+")
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["dataset", "shard"], name="withheld_once")]

    def __str__(self) -> str:
        return f"Withheld from {self.dataset}"
