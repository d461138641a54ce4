from knowledge.models.facts import Entity, EntityKind, Fact, FactKind
from knowledge.models.types import RelationshipType, TypeMapping

__all__ = ["Entity", "EntityKind", "Fact", "FactKind", "RelationshipType", "TypeMapping"]
