"""Derived rows. `reindex` and the mirror job can rebuild all of them."""

from django.contrib.postgres.fields import ArrayField
from django.db import models
from pgvector.django import HalfVectorField

from campaigns.models import Campaign
from shards.models.gate import ShardPart
from shards.models.shard import Shard


class Posting(ShardPart):
    # With the count in the key, a search is answered from the index alone.
    pk = models.CompositePrimaryKey("campaign", "term", "shard", "count")
    term = models.TextField(db_collation="C")
    shard = models.ForeignKey(Shard, models.CASCADE, related_name="+", db_constraint=False)
    count = models.SmallIntegerField()

    def __str__(self) -> str:
        return self.term


class Term(models.Model):
    """A term that some shard has had. It only proposes spellings, which the gate then checks.

    Not unique, because a note would then wait on a long import that has the same new word.
    """

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="+", db_constraint=False, db_index=False
    )
    text = models.TextField(db_collation="C")

    class Meta:
        indexes = [models.Index(fields=["campaign", "text"])]

    def __str__(self) -> str:
        return self.text


class Vector(ShardPart):
    """The embedding of one window of a shard's words."""

    shard = models.ForeignKey(Shard, models.CASCADE, related_name="+")
    embedding = HalfVectorField()

    def __str__(self) -> str:
        return f"A window of {self.shard}"


class Sketch(ShardPart):
    """Says which model embedded a shard, and holds the sign bits of its windows."""

    shard = models.OneToOneField(Shard, models.CASCADE, primary_key=True, related_name="sketch")
    model = models.CharField(max_length=300)
    windows = models.IntegerField()
    bits = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.shard}, by {self.model}"


class MirrorFile(models.Model):
    """What the mirror holds for a shard. It outlives the shard, so that the file can be removed."""

    shard_id = models.BigIntegerField(primary_key=True)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    paths = ArrayField(models.TextField(), help_text="More than one only while it is being moved.")
    edition = models.IntegerField()

    def __str__(self) -> str:
        return ", ".join(self.paths)
