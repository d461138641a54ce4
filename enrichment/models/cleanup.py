from django.db import models

from campaigns.models import CampaignOwned
from knowledge.models import RelationshipType


class StrayType(RelationshipType):
    """The admin's view of the types that are not templates."""

    class Meta:
        proxy = True
        verbose_name = "stray relationship type"


class TypeCleanup(CampaignOwned):
    """One merging of stray types, kept so that it can be undone."""

    types = models.JSONField(help_text="Those that were merged away.")
    mappings = models.JSONField(help_text="What each wording that it changed stood for before.")
    ties = models.JSONField(help_text="Each relationship that it changed, before and after.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return ", ".join(self.type_names)

    @property
    def type_names(self) -> list[str]:
        return [type_["name"] for type_ in self.types]
