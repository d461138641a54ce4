"""Which part of a scene goes to which dataset. Secret blocks, in any part, go to none."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from campaigns.viewpoints import gm_viewpoint
from knowledge.facts import NewFact
from knowledge.models import EntityKind, FactKind, Scene, SceneCharacter, SceneShard
from knowledge.scenes.cast import OwnName, names_of
from knowledge.scenes.lorebook import write_lorebook
from knowledge.scenes.parts import SETTING
from knowledge.scenes.story import main_character_shards
from knowledge.scenes.writer import SceneWriter
from shards.models import ShardRole
from shards.passages import cut_markdown
from shards.readers.document import Passage
from shards.readers.markdown import split_secrets
from shards.readers.syntax import escape_inline
from shards.store import NewShard
from shards.versions import succeed

Part = SceneShard.Part


def route_scene(scene: Scene, user: User | None) -> None:
    writer = SceneWriter(scene, user)
    write_lorebook(writer)
    names, masks = names_of(scene.campaign), _masks(writer)
    characters = [row for row in scene.characters.all() if row.entity_id in names]
    present = [row for row in characters if row.present]

    met = [names[row.entity_id].shard_id for row in present if row.entity_id not in masks]
    writer.teach(met, [writer.main])
    called = [masks.get(row.entity_id, names[row.entity_id].value) for row in present]
    witnesses = [row.entity_id for row in present if not split_secrets(row.view)[0].strip()]
    narrative = _drafts(scene, _with_setting(scene, called), ShardRole.PASSAGE)
    writer.add(Part.NARRATIVE, narrative, [writer.main, *witnesses])
    for row in characters:
        view = _drafts(scene, cut_markdown(row.view), ShardRole.STATEMENT)
        writer.add(Part.VIEW, view, [row.entity_id])
        _write_states(writer, row, names[row.entity_id], masks.get(row.entity_id))
    _write_main_character(writer)


def open_setting(scene: Scene) -> dict[str, str]:
    return {field: split_secrets(getattr(scene, field))[0].strip() for field in SETTING}


def _masks(writer: SceneWriter) -> dict[int, str]:
    """Those whom the party knows only by an alias. Meeting them must not unmask them."""
    known = writer.names_known()
    named = {fact.entity_id for fact in known if fact.kind == FactKind.NAME}
    return {fact.entity_id: fact.value for fact in known[::-1] if fact.entity_id not in named}


def _with_setting(scene: Scene, present: Sequence[str]) -> list[Passage]:
    """The narrative's passages, the first open one headed by a line with the setting."""
    passages = cut_markdown(scene.narrative)
    setting = [*open_setting(scene).values(), f"Present: {', '.join(present)}" if present else ""]
    if not (line := escape_inline(" · ".join(filter(None, setting)))):
        return passages
    for at, passage in enumerate(passages):
        if not passage.secret:
            passages[at] = replace(passage, text=f"*{line}*\n\n{passage.text}")
            return passages
    return [Passage(f"*{line}*", ()), *passages]


def _drafts(scene: Scene, passages: Sequence[Passage], role: str) -> list[NewShard]:
    location = open_setting(scene)["location"]
    return [
        NewShard(
            title=f"{scene}: {location}" if location else str(scene),
            text=passage.text,
            role=role,
            secret=passage.secret,
            position=position,
            headings=passage.headings,
            entity_type=EntityKind.EVENT,
        )
        for position, passage in enumerate(passages)
    ]


def _write_states(
    writer: SceneWriter, row: SceneCharacter, name: OwnName, mask: str | None
) -> None:
    own, about = [row.entity_id], NewShard(title=name.value, text="", entity_type=name.entity_kind)
    visible, secret = (part.strip() for part in split_secrets(row.visible_state))
    private, private_secret = (part.strip() for part in split_secrets(row.private_state))
    if visible:
        state = NewFact(entity_id=row.entity_id, kind=FactKind.STATE, value=visible)
        if mask:
            # A fact says its entity's name, so the party gets the same words under the alias.
            seen = writer.add(Part.STATE, [replace(about, title=mask, text=visible)], [writer.main])
            writer.add_version(Part.STATE, state, own, after=seen)
        else:
            writer.add_version(Part.STATE, state, [writer.main, *own])
    if private:
        state = NewFact(entity_id=row.entity_id, kind=FactKind.PRIVATE_STATE, value=private)
        writer.add_version(Part.STATE, state, own)
    secrets = [replace(about, text=text, secret=True) for text in (secret, private_secret) if text]
    writer.add(Part.STATE, secrets)


def _write_main_character(writer: SceneWriter) -> None:
    parts = split_secrets(writer.scene.main_character_description)
    for text, secret in zip(parts, (False, True), strict=True):
        if not text.strip():
            continue
        earlier = main_character_shards(gm_viewpoint(writer.campaign), history=True)
        old = earlier.filter(secret=secret).order_by("id").last()
        draft = NewShard(
            title="The main character", text=text, secret=secret, entity_type=EntityKind.CHARACTER
        )
        (new,) = writer.add(Part.MAIN_CHARACTER, [draft], [writer.world])
        if old:
            succeed(writer.campaign, old, new)
