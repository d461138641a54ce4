from django.db import models
from django.urls import reverse

from campaigns.models.scoping import CampaignOwned

_MARKS = str.maketrans({mark: f"\\{mark}" for mark in "\\[]`*_<"})


class Image(CampaignOwned):
    """Its address names no campaign, so texts that show it survive a restore unchanged."""

    key = models.CharField(max_length=32, db_index=True, help_text="Random; part of its address.")
    file = models.TextField(help_text="Its name in storage.")
    content_type = models.CharField(max_length=20)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the file as it was sent.")
    caption = models.CharField(max_length=200, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="image_once")]

    def __str__(self) -> str:
        return self.caption or "Image"

    def get_absolute_url(self) -> str:
        return reverse("image", args=[self.key])

    @property
    def markdown(self) -> str:
        return f"![{self.caption.translate(_MARKS)}]({self.get_absolute_url()})"
