from django.conf import settings
from django.db import models


class Submission(models.Model):
    """A form that has created something, and where that led. It holds none of the form's words."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64, help_text="Of the fields that were sent.")
    shown_at = models.TextField(blank=True)
    edited_at = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="submitted_once")]

    def __str__(self) -> str:
        return f"Submission leading to {self.shown_at}"
