"""A scene is the source of its shards, so retracted words leave it too, until an undo."""

from collections.abc import Iterator

from campaigns.scene_sources import correct_narrative
from knowledge.changes.striking import Strike
from knowledge.models import Change, ChangeStep, Scene, SceneCharacter, SceneShard
from prose.merging import merged
from prose.splicing import bare_sentences
from shards.models import Placement, Shard
from shards.reconciling.source_text import still_secret, with_passage_edited

Part = SceneShard.Part
Field = tuple[Scene | SceneCharacter, str]


def unwrite(change: Change, strike: Strike) -> Iterator[ChangeStep]:
    """Or taking the scene back and committing it again would bring the words back."""
    shard = strike.shard
    for owner, field in _fields_of(shard):
        before = text = getattr(owner, field)
        for sentence in bare_sentences(strike.words):
            edited = with_passage_edited(text, sentence, "", secret=shard.secret)
            text = text if edited is None else edited
        if text != before:
            after = still_secret(text, before)
            _write(owner, field, after)
            yield ChangeStep(
                campaign=change.campaign,
                change=change,
                effect=ChangeStep.Effect.UNWRITTEN,
                shard=shard,
                before=before,
                after=after,
            )


def write_again(step: ChangeStep) -> None:
    fields = _fields_of(step.shard)
    untouched = [(owner, field) for owner, field in fields if getattr(owner, field) == step.after]
    for owner, field in (untouched or fields)[:1]:
        text = merged(step.after, step.before, getattr(owner, field)).text
        _write(owner, field, still_secret(text, step.before))


def _fields_of(shard: Shard) -> list[Field]:
    """The texts of a scene that the shard may have been written from."""
    row = SceneShard.unfiltered.filter(pk=shard.pk).select_related("scene__source").first()
    if row is None:
        return []
    if row.part in (Part.NARRATIVE, Part.MAIN_CHARACTER):
        is_narrative = row.part == Part.NARRATIVE
        return [(row.scene, "narrative" if is_narrative else "main_character_description")]
    names = {Part.VIEW: ["view"], Part.STATE: ["visible_state", "private_state"]}
    told = Placement.unfiltered.filter(shard=shard, innate=False).values_list("dataset", flat=True)
    characters = list(row.scene.characters.all())
    own = [it for it in characters if it.entity_id in told] or characters
    return [(it, name) for it in own for name in names.get(Part(row.part), ())]


def _write(owner: Scene | SceneCharacter, field: str, text: str) -> None:
    setattr(owner, field, text)
    owner.save(update_fields=[field])
    if isinstance(owner, Scene) and field == "narrative":
        correct_narrative(owner.source, text)
