"""Each lorebook entry creates its entity, or gives it a new description."""

from dataclasses import replace

from knowledge.facts import NewFact
from knowledge.models import EntityKind, Fact, FactKind, SceneShard
from knowledge.scenes.disguises import introduce, names_spelt
from knowledge.scenes.doubts import split_for_players
from knowledge.scenes.parts import LorebookEntry, lorebook_of
from knowledge.scenes.writer import SceneWriter
from prose.names import name_key
from shards.cutting.entity_types import entity_type_of
from shards.readers.markdown import split_secrets
from shards.store import NewShard

PART = SceneShard.Part.LOREBOOK


def write_lorebook(writer: SceneWriter) -> None:
    for entry in lorebook_of(writer.scene):
        title = split_secrets(entry.title)[0].strip()
        _write(writer, replace(entry, title=title) if title else replace(entry, secret=True))


def _write(writer: SceneWriter, entry: LorebookEntry) -> None:
    split = split_secrets if entry.secret else split_for_players
    text, secret_text = map(str.strip, split(entry.text))
    is_open = bool(text) and not entry.secret
    name, disguised = _subject(writer, entry, is_open)
    draft = NewFact(entity_id=name.entity_id, kind=FactKind.DESCRIPTION, value=text)
    if disguised:
        # A fact says its entity's name, so the world gets the same words under the alias.
        told = NewShard(title=name.value, text=text, entity_type=name.entity.kind)
        writer.add_version(PART, draft, after=writer.add(PART, [told], [writer.world]))
    elif is_open:
        writer.add_version(PART, draft, [writer.world])
    elif text:
        writer.add_version(PART, replace(draft, secret=True))
    if secret_text:
        writer.add_version(PART, replace(draft, kind=FactKind.SECRET, value=secret_text))


def _subject(writer: SceneWriter, entry: LorebookEntry, is_open: bool) -> tuple[Fact, bool]:
    """The name or alias that an entry is about, and whether the name behind it must stay unsaid."""
    matches = names_spelt(writer, entry.title)
    if not matches:
        return introduce(writer, entry.title, _kind_of(writer, entry)), False
    heard = set(writer.names_known())
    match = min(matches, key=lambda fact: (fact not in heard, fact.kind != FactKind.NAME))
    if match.kind == FactKind.NAME or not is_open:
        return match, False
    if match in heard:
        public = [f for f in writer.names_known(to_everyone=True) if f.entity_id == match.entity_id]
        return match, not (match in public and any(f.kind == FactKind.NAME for f in public))
    # A secret alias. Players get a new entity, as they would without it, and the GM a secret merge.
    return introduce(writer, entry.title, _kind_of(writer, entry), really=match.entity_id), False


def _kind_of(writer: SceneWriter, entry: LorebookEntry) -> str:
    if entry.kind:
        return entry.kind
    if name_key(entry.title) == name_key(writer.scene.location):
        return EntityKind.LOCATION
    guess = entity_type_of(split_secrets(entry.text)[0], (entry.title,))
    return guess if guess in EntityKind.values else EntityKind.OTHER
