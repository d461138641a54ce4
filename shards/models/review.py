from django.conf import settings
from django.db import models
from django.urls import reverse

from campaigns.models import CampaignOwned, Source
from shards.models.gate import ShardPart
from shards.models.shard import Shard, Status


class Decision(ShardPart):
    """Who moved a shard to which status, when and why."""

    # Without constraints, thousands of decisions insert about as fast as bare rows.
    shard = models.ForeignKey(Shard, models.CASCADE, related_name="+", db_constraint=False)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        db_constraint=False,
        db_index=False,
    )
    restored_username = models.TextField(
        blank=True, default="", db_default="", help_text="Stands for the user after a restore."
    )
    outcome = models.CharField(max_length=10, choices=Status)
    reason = models.TextField(blank=True)
    batch = models.UUIDField(help_text="Shared by the decisions of one action, for undo.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.get_outcome_display()


class Rejection(CampaignOwned):
    """Rejected text, remembered after its shard and its source are gone."""

    cut_hash = models.CharField(max_length=32)
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "cut_hash"], name="rejected_once")
        ]

    def __str__(self) -> str:
        return self.reason


class Upload(CampaignOwned):
    """The file behind a resource."""

    class State(models.TextChoices):
        PROCESSING = "processing"
        READY = "ready"
        FAILED = "failed"

    source = models.OneToOneField(Source, models.CASCADE, primary_key=True, related_name="+")
    file_name = models.CharField(max_length=255)
    key = models.CharField(max_length=100, blank=True, help_text="The file that was last read.")
    incoming_key = models.CharField(max_length=100, blank=True, help_text="One still to be read.")
    size = models.BigIntegerField(default=0)
    format = models.CharField(max_length=30, blank=True)
    pages = models.IntegerField(null=True, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.PROCESSING)
    error = models.TextField(blank=True)
    warnings = models.JSONField(default=list, blank=True)
    resembles = models.ForeignKey(
        Source,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="What it may be a new version of, until the GM says.",
    )

    def __str__(self) -> str:
        return self.file_name

    def get_absolute_url(self) -> str:
        return reverse("resource", args=[self.campaign_id, self.pk])
