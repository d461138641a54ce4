"""Released functions that were folded into others, in their released shapes.

`moved.table` points here. Nothing in Canonkeep calls them.
"""

from typing import Any

from knowledge.models import RelationshipType
from knowledge.relationship_types import remember_mapping


def follow_renamed_type(instance: RelationshipType, **_: Any) -> None:
    stored = RelationshipType.objects.of(instance.campaign).filter(pk=instance.pk or 0).first()
    if stored and stored.name != instance.name:
        remember_mapping(instance.campaign, stored.name, stored)
