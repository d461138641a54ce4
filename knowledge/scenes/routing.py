"""Which part of a scene goes to which dataset. Secret and doubtful blocks go to none."""

from collections.abc import Sequence
from dataclasses import replace

from django.contrib.auth.models import User

from campaigns.viewpoints import gm_viewpoint, party_of
from knowledge.facts import NewFact
from knowledge.models import EntityKind, FactKind, Scene, SceneCharacter, SceneShard
from knowledge.scenes.cast import OwnName, names_of
from knowledge.scenes.disguises import Face, faces_of
from knowledge.scenes.doubts import doubtful_in, split_for_players
from knowledge.scenes.lorebook import write_lorebook
from knowledge.scenes.parts import SETTING
from knowledge.scenes.story import main_character_shards
from knowledge.scenes.writer import SceneWriter
from prose.addresses import words_of_title
from shards.cutting import cut_markdown
from shards.models import ShardRole
from shards.placements import withhold_shards
from shards.readers.document import Passage
from shards.readers.markdown import split_secrets
from shards.readers.syntax import escape_inline
from shards.store import NewShard
from shards.versions import succeed

Part = SceneShard.Part


def route_scene(scene: Scene, user: User | None) -> None:
    writer = SceneWriter(scene, user)
    write_lorebook(writer)
    names = names_of(scene.campaign)
    characters = [row for row in scene.characters.all() if row.entity_id in names]
    faces = faces_of(writer, characters, names)
    met = [faces[row.entity_id] for row in characters if row.present]
    writer.teach([face.name_id for face in met if face.name_id], writer.audience)
    _write_narrative(writer, characters, [face.name for face in met])
    party = party_of(scene.campaign)
    for row in characters:
        is_played, passages = row.entity_id in party, cut_markdown(row.view)
        view = _drafts(scene, passages, ShardRole.STATEMENT)
        held = _doubtful_positions(row.view, passages) if is_played else ()
        writer.add(Part.VIEW, view, [row.entity_id], holding_back=held)
        _write_states(writer, row, names[row.entity_id], faces[row.entity_id], is_played)
    _write_main_character(writer)


def open_setting(scene: Scene) -> dict[str, str]:
    written = {field: split_for_players(getattr(scene, field))[0] for field in SETTING}
    return {field: words_of_title(text).strip() for field, text in written.items()}


def _write_narrative(
    writer: SceneWriter, characters: Sequence[SceneCharacter], called: Sequence[str]
) -> None:
    """Whoever has a view of their own gets that instead, also if they are one of the party."""
    scene = writer.scene
    viewers = [row.entity_id for row in characters if split_secrets(row.view)[0].strip()]
    readers = [pk for pk in {*writer.audience, *writer.present} if pk not in viewers]
    passages = _with_setting(scene, called)
    drafts = _drafts(scene, passages, ShardRole.PASSAGE)
    held = _doubtful_positions(scene.narrative, passages)
    narrative = writer.add(Part.NARRATIVE, drafts, readers, holding_back=held)
    if scene.is_for_the_party:
        withhold_shards(writer.campaign, [shard.pk for shard in narrative], viewers)


def _with_setting(scene: Scene, present: Sequence[str]) -> list[Passage]:
    """The narrative's passages, the first open one headed by a line with the setting."""
    passages = cut_markdown(scene.narrative)
    setting = [*open_setting(scene).values(), f"Present: {', '.join(present)}" if present else ""]
    if not (line := escape_inline(" · ".join(filter(None, setting)))):
        return passages
    held = _doubtful_positions(scene.narrative, passages)
    for at, passage in enumerate(passages):
        if not (passage.secret or at in held):
            passages[at] = replace(passage, text=f"*{line}*\n\n{passage.text}")
            return passages
    return [Passage(f"*{line}*", ()), *passages]


def _doubtful_positions(text: str, passages: Sequence[Passage]) -> set[int]:
    doubtful = [it.passage for it in doubtful_in(text)]
    return {at for at, passage in enumerate(passages) if passage in doubtful}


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
    writer: SceneWriter, row: SceneCharacter, name: OwnName, face: Face, is_played: bool
) -> None:
    own, about = [row.entity_id], NewShard(title=name.value, text="", entity_type=name.entity_kind)
    visible, secret = split_for_players(row.visible_state)
    split = split_for_players if is_played else split_secrets
    private, private_secret = (part.strip() for part in split(row.private_state))
    if visible:
        state = NewFact(entity_id=face.entity_id, kind=FactKind.STATE, value=visible)
        if face.name_id:
            writer.add_version(Part.STATE, state, list({*writer.audience, *own}))
        else:
            # A fact says its entity's name, so the audience gets the same words under the alias.
            told = replace(about, title=face.name, text=visible)
            seen = writer.add(Part.STATE, [told], writer.audience)
            writer.add_version(Part.STATE, state, own, after=seen)
    if private:
        state = NewFact(entity_id=row.entity_id, kind=FactKind.PRIVATE_STATE, value=private)
        writer.add_version(Part.STATE, state, own)
    secrets = [replace(about, text=text, secret=True) for text in (secret, private_secret) if text]
    writer.add(Part.STATE, secrets)


def _write_main_character(writer: SceneWriter) -> None:
    parts = split_for_players(writer.scene.main_character_description)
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
