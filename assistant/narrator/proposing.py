"""A narrated scene's other parts, proposed in the background for the GM to see and edit.

No call here holds the GM's prompt or the GM's canon. What the party or the world will read is
written from the narrative alone, and a character's view from that and their own knowledge.
"""

from dataclasses import replace

from ai.chat import ChatModel
from ai.errors import BadReply, Refused, TooLong
from assistant.narrator.characters import experience
from assistant.narrator.public_parts import public_parts
from assistant.narrator.shared import model_for, scene_to_write
from campaigns.canon_lock import changing_canon
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import Postpone, job
from campaigns.jobs.running import Run
from campaigns.notifications import notify
from campaigns.usage.chat import model_errors_in_job
from campaigns.viewpoints import party_of
from knowledge.models import Scene, SceneCharacter
from knowledge.scenes.cast import names_of
from knowledge.scenes.commit import is_committing, request_commit
from knowledge.scenes.finding import open_scenes
from knowledge.scenes.parts import CharacterState, SceneParts, lorebook_of, save_parts
from prose.names import name_key

MOST_VIEWS = 8
_UNUSABLE = (BadReply, Refused, TooLong)


@job("Proposing a scene's parts", lane=Lane.MODEL)
def propose_scene_parts(run: Run, scene_id: int, chosen: list[str]) -> None:
    campaign, scene = run.campaign, scene_to_write(run, scene_id)
    earlier = open_scenes(campaign).filter(due=True, number__lt=scene.number)
    if earlier.exists() and is_committing(campaign):
        raise Postpone(1, "Characters must first remember the earlier scenes.")
    model, party, names = model_for(campaign), party_of(campaign), names_of(campaign)
    with model_errors_in_job():
        if not run.job.done:
            _propose_public_parts(run, model, scene, chosen)
        scene = scene_to_write(run, scene_id)
        others = [r for r in scene.characters.all() if r.present and r.entity_id not in party]
        waiting = [row for row in others[:MOST_VIEWS] if not row.view and row.entity_id in names]
        for done, row in enumerate(waiting, start=1):
            run.progress(done, len(waiting) + 1)
            _propose_view(run, model, scene, row, names[row.entity_id].value)
    with run.finishing(), changing_canon(campaign):
        request_commit(campaign)


def _propose_public_parts(run: Run, model: ChatModel, scene: Scene, chosen: list[str]) -> None:
    try:
        parts = public_parts(model, scene)
    except _UNUSABLE as error:
        _report(
            scene, f"The narrator proposed no lorebook or states for {str(scene).lower()}", error
        )
        return
    with run.writing(), changing_canon(run.campaign):
        scene = scene_to_write(run, scene.pk)
        parts = replace(parts, **dict.fromkeys(chosen))
        parts = parts if scene.is_for_the_party else _kept_among_those_present(scene, parts)
        save_parts(scene, _besides_the_gms(scene, parts))
        run.row.update(done=1)


def _kept_among_those_present(scene: Scene, proposed: SceneParts) -> SceneParts:
    """No proposal carries the scene to a player whom the GM left out of it."""
    party = party_of(scene.campaign)
    return replace(
        proposed,
        present=[entity_id for entity_id in proposed.present or () if entity_id not in party],
        states=[
            state
            for state in proposed.states or ()
            if state.character not in party
            or scene.characters.filter(entity=state.character, present=True).exists()
        ],
        lorebook=[replace(entry, secret=True) for entry in proposed.lorebook or ()],
        main_character_description="",
    )


def _besides_the_gms(scene: Scene, proposed: SceneParts) -> SceneParts:
    """What the GM gave with the prompt stays as it is."""
    rows, names = list(scene.characters.all()), names_of(scene.campaign)
    own = lorebook_of(scene)
    titles = {name_key(entry.title) for entry in own}
    states = {state.character: state for state in proposed.states or ()} | {
        row.entity_id: CharacterState(row.entity_id, row.visible_state, row.private_state)
        for row in rows
        if row.visible_state or row.private_state
    }
    present = [*(row.entity_id for row in rows if row.present), *(proposed.present or ())]
    return replace(
        proposed,
        present=[entity_id for entity_id in present if entity_id in names],
        states=[state for entity_id, state in states.items() if entity_id in names],
        lorebook=[*own, *(e for e in proposed.lorebook or () if name_key(e.title) not in titles)],
        main_character_description=(
            scene.main_character_description or proposed.main_character_description
        ),
    )


def _propose_view(run: Run, model: ChatModel, scene: Scene, row: SceneCharacter, name: str) -> None:
    try:
        lived = experience(model, scene, row.entity_id, name)
    except _UNUSABLE as error:
        _report(scene, f"{name} got no view of {str(scene).lower()}", error)
        return
    with run.writing():
        rows = SceneCharacter.objects.of(run.campaign)
        rows.filter(scene=scene, entity=row.entity_id).update(
            view=lived.view, private_state=row.private_state or lived.private_state
        )


def _report(scene: Scene, what: str, error: Exception) -> None:
    notify(scene.campaign, f"{what}. {error}", url=scene.get_absolute_url(), problem=True)
