from knowledge.models import RelationshipType


class StrayType(RelationshipType):
    """The admin's view of the types that are not templates."""

    class Meta:
        proxy = True
        verbose_name = "stray relationship type"
