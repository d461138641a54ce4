from django.conf import settings
from django.db import models

from campaigns.models import CampaignOwned, Dataset
from shards.models import Shard


class Change(CampaignOwned):
    """One "That changed" or "That was never so", kept so that it can be undone."""

    class Kind(models.TextChoices):
        CHANGED = "changed", "That changed"
        RETRACTED = "retracted", "That was never so"

    kind = models.CharField(max_length=10, choices=Kind)
    session = models.PositiveIntegerField(null=True, blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.get_kind_display()


class ChangeStep(CampaignOwned):
    """What a change did to one shard."""

    class Effect(models.TextChoices):
        OUTDATED = "outdated"  # it has a later version now
        ADDED = "added"
        TOLD = "told"  # a name that `dataset` learnt with the new version
        RETRACTED = "retracted"
        RESTAGED = "restaged"  # it rested on what was retracted
        UNWRITTEN = "unwritten"  # retracted words left the text of the scene that it came from

    change = models.ForeignKey(Change, models.CASCADE, related_name="+")
    effect = models.CharField(max_length=10, choices=Effect)
    shard = models.ForeignKey(Shard, models.CASCADE, related_name="+")
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, blank=True, related_name="+")
    # Of retracted words: what is left of the shard that they stood in, and the source's version
    # that first lacked them.
    cut_from = models.ForeignKey(Shard, models.SET_NULL, null=True, blank=True, related_name="+")
    before = models.TextField(blank=True, default="", db_default="")
    after = models.TextField(blank=True, default="", db_default="")
    source_version = models.PositiveIntegerField(null=True, blank=True)

    def __str__(self) -> str:
        return self.get_effect_display()
