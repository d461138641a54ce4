"""The scene form: what it shows, and what it sends."""

from dataclasses import dataclass
from typing import Any

from django.http import QueryDict

from campaigns.forms import session_in
from campaigns.limits import checked_line
from campaigns.models import Campaign
from campaigns.pages import Visit
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import NewEntity, create_entity
from knowledge.models import EntityKind, Scene
from knowledge.models.facts import LIVING
from knowledge.names import name_key
from knowledge.scenes.cast import names_of, pinned_of
from knowledge.scenes.finding import scenes_of
from knowledge.scenes.parts import (
    SETTING,
    CharacterState,
    CharacterView,
    LorebookEntry,
    SceneParts,
)
from knowledge.scenes.playing import carried_over

NEWCOMER = "new:"


@dataclass
class CastRow:
    key: str  # an entity's id, or NEWCOMER and a name
    name: str
    present: bool = False
    view: str = ""
    visible_state: str = ""
    private_state: str = ""

    @property
    def is_new(self) -> bool:
        return self.key.startswith(NEWCOMER)

    @property
    def has_parts(self) -> bool:
        return bool(self.view or self.visible_state or self.private_state)


def cast_of(scene: Scene) -> list[CastRow]:
    names = names_of(scene.campaign)
    return [
        CastRow(str(r.entity_id), name.value, r.present, r.view, r.visible_state, r.private_state)
        for r in scene.characters.all()
        if (name := names.get(r.entity_id))
    ]


def form_context(campaign: Campaign, scene: Scene | None, session: int | None) -> dict[str, Any]:
    """For a scene or the next. Those who were just there, or are pinned, are one tick away."""
    names, carried, latest = names_of(campaign), carried_over(campaign), scenes_of(campaign).last()
    rows = {row.key: row for row in cast_of(scene)} if scene else {}
    party = [int(entity_id) for entity_id in carried.present or ()]
    lately = [row.entity_id for row in latest.characters.all() if row.present] if latest else []
    for entity_id in (*party, *lately, *pinned_of(campaign)):
        if entity_id in names:
            row = CastRow(str(entity_id), names[entity_id].value, not scene and entity_id in party)
            rows.setdefault(row.key, row)
    return {
        "values": scene or carried,
        "form_session": scene.session if scene else session,
        "cast": list(rows.values()),
        "choices": sorted({n.value for n in names.values() if n.entity_kind in LIVING}),
        "kinds": EntityKind.choices,
    }


def row_named(campaign: Campaign, name: str) -> CastRow:
    """An own name comes before an alias, and someone unknown is created with the scene."""
    name, names = checked_line(name, what="The name"), names_of(campaign)
    ids = [pk for pk, own in names.items() if name_key(own.value) == name_key(name)]
    ids = ids or [known.id for known in directory_of(gm_viewpoint(campaign)).named(name)]
    if not ids:
        return CastRow(NEWCOMER + name, name, present=True)
    entity_id = min(ids, key=lambda pk: names[pk].entity_kind not in LIVING)
    return CastRow(str(entity_id), names[entity_id].value, present=True)


def posted_parts(visit: Visit, data: QueryDict) -> SceneParts:
    """Creates the newcomers, so call it in the transaction that saves the scene."""
    present = set(data.getlist("present"))
    rows: list[tuple[Any, ...]] = [
        (_character(visit, key), key in present, *texts)
        for key, *texts in _rows(data, "character", "view", "visible", "private")
        if key in present or any(texts)
    ]
    entries = _rows(data, "lore_title", "lore_text", "lore_known_to", "lore_kind")
    return SceneParts(
        narrative=data.get("narrative", ""),
        session=session_in(data.get("session")),
        present=[character for character, is_present, *_ in rows if is_present],
        views=[CharacterView(character, view) for character, _, view, *_ in rows],
        states=[CharacterState(character, *state) for character, _, _, *state in rows],
        lorebook=[
            LorebookEntry(title, text, known_to != "world", kind)
            for title, text, known_to, kind in entries
            if title.strip() or text.strip()
        ],
        main_character_description=data.get("main_character_description", ""),
        **{field: data.get(field, "") for field in SETTING},
    )


def _rows(data: QueryDict, *fields: str) -> list[tuple[str, ...]]:
    return list(zip(*(data.getlist(field) for field in fields), strict=False))


def _character(visit: Visit, key: str) -> str:
    if key.startswith(NEWCOMER):
        row = row_named(visit.campaign, key.removeprefix(NEWCOMER))
        draft = NewEntity(name=row.name, kind=EntityKind.CHARACTER)
        key = (
            str(create_entity(visit.campaign, draft, user=visit.user).pk) if row.is_new else row.key
        )
    return key
