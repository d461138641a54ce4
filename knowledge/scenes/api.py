from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest
from ninja import Path, Query

from campaigns.api.base import Id, Number, Paging, Schema, Success, gm_access, new_router
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.models import Scene, SceneCharacter, SceneShard
from knowledge.scenes.finding import access_scene, scenes_of
from knowledge.scenes.parts import (
    CharacterState,
    CharacterView,
    Disguise,
    LorebookEntry,
    SceneParts,
)
from knowledge.scenes.playing import delete_scene, end_session, start_scene, update_scene
from knowledge.scenes.taking_back import take_back_scene

router = new_router("Scenes")


class Entry(Schema):
    title: str
    text: str
    secret: bool = False
    kind: str = ""


class Rewrite(Schema):
    character: Id
    text: str


class State(Schema):
    character: Id
    visible: str | None = None
    private: str | None = None


class Guise(Schema):
    character: Id
    name: str


class SceneChanges(Schema):
    narrative: str | None = None
    session: Number | None = None
    time: str | None = None
    location: str | None = None
    weather: str | None = None
    present: list[Id] | None = None
    main_character_description: str | None = None
    lorebook: list[Entry] | None = None
    rewrites: list[Rewrite] | None = None
    states: list[State] | None = None
    audience: str | None = None
    disguises: list[Guise] | None = None

    def parts(self) -> SceneParts:
        given: dict[str, Any] = self.model_dump(exclude={"lorebook", "rewrites", "states"})
        if self.lorebook is not None:
            given["lorebook"] = [LorebookEntry(**dict(entry)) for entry in self.lorebook]
        if self.disguises is not None:
            given["disguises"] = [Disguise(it.character, it.name) for it in self.disguises]
        if self.rewrites is not None:
            given["views"] = [CharacterView(view.character, view.text) for view in self.rewrites]
        if self.states is not None:
            given["states"] = [
                CharacterState(state.character, state.visible or "", state.private or "")
                for state in self.states
            ]
        return SceneParts(**given)


class SceneIn(SceneChanges):
    narrative: str


class SceneOut(SceneIn):
    id: Id
    number: int
    status: str
    source_id: Id
    prompt: str
    searches: list[dict[str, Any]]
    shard_ids: list[Id] = []


class SceneList(Schema):
    scenes: list[SceneOut]
    total: int


def scenes_out(campaign: Campaign, scenes: Sequence[Scene]) -> list[SceneOut]:
    characters, shard_ids = defaultdict(list), defaultdict(list)
    for row in SceneCharacter.objects.of(campaign).filter(scene__in=scenes):
        characters[row.scene_id].append(row)
    written = SceneShard.objects.canon(gm_viewpoint(campaign), history=True)
    for reference in written.filter(scene__in=scenes).order_by("pk"):
        shard_ids[reference.scene_id].append(str(reference.pk))
    return [_scene_out(scene, characters[scene.pk], shard_ids[scene.pk]) for scene in scenes]


def _scene_out(scene: Scene, rows: list[SceneCharacter], shard_ids: list[str]) -> SceneOut:
    out = SceneOut.model_validate(scene)
    out.shard_ids = shard_ids
    out.present = [str(row.entity_id) for row in rows if row.present]
    out.rewrites = [Rewrite(character=str(r.entity_id), text=r.view) for r in rows if r.view]
    out.disguises = [
        Guise(character=str(row.entity_id), name=row.appears_as) for row in rows if row.appears_as
    ]
    out.states = [
        State(character=str(row.entity_id), visible=row.visible_state, private=row.private_state)
        for row in rows
        if row.visible_state or row.private_state
    ]
    return out


def _one(scene: Scene) -> SceneOut:
    return scenes_out(scene.campaign, [scene])[0]


@router.get("/{campaign_id}/scenes")
def list_scenes(request: HttpRequest, campaign_id: str, paging: Query[Paging]) -> SceneList:
    campaign = gm_access(request, campaign_id).campaign
    scenes = scenes_of(campaign)
    return SceneList(scenes=scenes_out(campaign, paging.of(scenes)), total=scenes.count())


@router.post("/{campaign_id}/scenes")
def add_scene(request: HttpRequest, campaign_id: str, body: SceneIn) -> SceneOut:
    access = gm_access(request, campaign_id)
    return _one(start_scene(access.campaign, body.parts(), user=access.user))


@router.get("/{campaign_id}/scenes/{scene_id}")
def get_scene(request: HttpRequest, campaign_id: str, scene_id: str) -> SceneOut:
    return _one(access_scene(gm_access(request, campaign_id).campaign, scene_id))


@router.patch("/{campaign_id}/scenes/{scene_id}")
def change_scene(
    request: HttpRequest, campaign_id: str, scene_id: str, body: SceneChanges
) -> SceneOut:
    scene = access_scene(gm_access(request, campaign_id).campaign, scene_id)
    return _one(update_scene(scene, body.parts()))


@router.delete("/{campaign_id}/scenes/{scene_id}")
def remove_scene(request: HttpRequest, campaign_id: str, scene_id: str) -> Success:
    access = gm_access(request, campaign_id)
    delete_scene(access_scene(access.campaign, scene_id), user=access.user)
    return Success()


@router.post("/{campaign_id}/scenes/{scene_id}/take-back")
def take_back(request: HttpRequest, campaign_id: str, scene_id: str) -> SceneOut:
    access = gm_access(request, campaign_id)
    return _one(take_back_scene(access_scene(access.campaign, scene_id), user=access.user))


@router.post("/{campaign_id}/sessions/{number}/end")
def end_a_session(request: HttpRequest, campaign_id: str, number: Path[Number]) -> Success:
    access = gm_access(request, campaign_id)
    end_session(access.campaign, number, user=access.user)
    return Success()
