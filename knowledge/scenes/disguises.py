"""The names that those in a scene go by. Meeting someone must not unmask them."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaigns.viewpoints import gm_viewpoint
from knowledge.entities import NewEntity, create_entity
from knowledge.merging import merge_entities
from knowledge.models import Fact, FactKind, SceneCharacter, SceneShard
from knowledge.models.facts import NAMING
from knowledge.scenes.cast import OwnName
from knowledge.scenes.writer import SceneWriter
from prose.names import name_key
from shards.store import update_shards


@dataclass(frozen=True)
class Face:
    """Whom the audience takes a character for."""

    entity_id: int
    name: str
    # The shard of the name that they learn by meeting them. None if it is an alias.
    name_id: int | None


def faces_of(
    writer: SceneWriter, rows: Sequence[SceneCharacter], names: dict[int, OwnName]
) -> dict[int, Face]:
    heard = writer.names_heard_by_audience()
    masks = {entity_id: alias for known in heard for entity_id, alias in _masks(known).items()}
    faces = {}
    for row in rows:
        own = names[row.entity_id]
        if row.appears_as and name_key(row.appears_as) != name_key(own.value):
            faces[row.entity_id] = _under_alias(writer, row, own, heard)
        elif row.entity_id in masks:
            faces[row.entity_id] = Face(row.entity_id, masks[row.entity_id], None)
        else:
            faces[row.entity_id] = Face(row.entity_id, own.value, own.shard_id)
    return faces


def names_spelt(writer: SceneWriter, name: str) -> list[Fact]:
    names = Fact.objects.canon(gm_viewpoint(writer.campaign)).filter(kind__in=NAMING)
    key = name_key(name)
    return [fact for fact in names.order_by("pk") if name_key(fact.value) == key]


def introduce(writer: SceneWriter, name: str, kind: str, *, really: int | None = None) -> Fact:
    """The name of a new entity. Only the GM knows that it is `really` another."""
    campaign, part = writer.campaign, SceneShard.Part.LOREBOOK
    draft = NewEntity(name=name, kind=kind, source=writer.scene.source)
    entity = create_entity(campaign, draft, user=writer.user)
    fact = Fact.objects.canon(gm_viewpoint(campaign)).get(entity=entity)
    update_shards(campaign, [fact.pk], moment=writer.moment)
    writer.record(part, [fact.pk])
    if really:
        writer.record(part, [merge_entities(campaign, entity.pk, really, user=writer.user).pk])
    return fact


def _masks(known: list[Fact]) -> dict[int, str]:
    """Those who are known only by an alias."""
    named = {fact.entity_id for fact in known if fact.kind == FactKind.NAME}
    return {fact.entity_id: fact.value for fact in known[::-1] if fact.entity_id not in named}


def _under_alias(
    writer: SceneWriter, row: SceneCharacter, own: OwnName, heard: list[list[Fact]]
) -> Face:
    """An alias that nobody has heard is a stranger to them, as it would be if it hid no one."""
    matches = names_spelt(writer, row.appears_as)
    name = next((fact for fact in matches if fact.kind == FactKind.NAME), None)
    if name is None:
        for alias in matches:
            if any(alias in known for known in heard):
                return Face(alias.entity_id, alias.value, None)
        name = introduce(writer, row.appears_as, own.entity_kind, really=row.entity_id)
    return Face(name.entity_id, name.value, name.pk)
