"""The demo's scenes, which leave each witness with a different piece of its secret."""

from typing import Any

from enrichment.runs import jobs_of
from knowledge.scenes.cast import set_pinned
from knowledge.scenes.commit import commit_due_scenes
from knowledge.scenes.parts import CharacterState, CharacterView, LorebookEntry, SceneParts
from knowledge.scenes.playing import end_session, start_scene
from transfer.demo.parts import Demo, read_data, unwrapped


def add_scenes(demo: Demo) -> None:
    data, campaign = read_data("scenes"), demo.campaign
    scenes = [start_scene(campaign, _parts(demo, row), user=demo.gm) for row in data["scenes"]]
    end_session(campaign, scenes[-1].session, user=demo.gm)
    commit_due_scenes(campaign, user=demo.gm)
    # A sample must not start enrichment, which may spend a model's tokens.
    jobs_of(*(scene.source for scene in scenes)).delete()
    for name in data["pinned"]:
        set_pinned(campaign, demo.entities[name], True)


def _parts(demo: Demo, row: dict[str, Any]) -> SceneParts:
    ids, views, states = demo.entities, row.get("views", {}), row.get("states", {})
    return SceneParts(
        **{field: row[field] for field in ("session", "time", "location", "weather")},
        narrative=unwrapped(row["narrative"]),
        present=[ids[name] for name in row["present"]],
        main_character_description=unwrapped(row.get("main_character_description", "")),
        lorebook=[
            LorebookEntry(entry["title"], unwrapped(entry["text"]), kind=entry["kind"])
            for entry in row.get("lorebook", ())
        ],
        views=[CharacterView(ids[name], unwrapped(text)) for name, text in views.items()],
        states=[CharacterState(ids[name], **state) for name, state in states.items()],
    )
