"""A scene in words, so that a stale save of its form can show what it would change."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.http import HttpRequest

from campaigns.models import Campaign
from campaigns.saving.edits import Saved
from knowledge.scenes.finding import access_scene
from knowledge.scenes.form import CastRow, cast_of, posted_cast, posted_lorebook
from knowledge.scenes.parts import SETTING, LorebookEntry, lorebook_of

_PLAIN = ("narrative", *SETTING, "session", "audience", "main_character_description")


def saved_scene(campaign: Campaign, scene_id: int) -> Saved:
    def typed(request: HttpRequest) -> dict[str, Any]:
        data = request.POST
        plain = {field: data[field] for field in _PLAIN if field in data}
        return plain | _lists(posted_cast(campaign, data), posted_lorebook(data))

    scene = access_scene(campaign, scene_id)
    plain = {field: getattr(scene, field) for field in _PLAIN}
    return Saved(plain | _lists(cast_of(scene), lorebook_of(scene)), read=typed)


def _lists(cast: Sequence[CastRow], lorebook: Iterable[LorebookEntry]) -> dict[str, str]:
    cast = sorted(cast, key=lambda row: row.name)
    return {
        "who_is_present": ", ".join(row.name for row in cast if row.present),
        "views_and_states": "\n".join(
            f"{row.name}’s {part.replace('_', ' ')}: {text}"
            for row in cast
            for part in ("view", "visible_state", "private_state")
            if (text := getattr(row, part).strip())
        ),
        "lorebook": "\n".join(
            f"{it.title.strip()} ({it.kind or 'any kind'}, "
            f"{'GM only' if it.secret else 'everyone'}): {it.text.strip()}"
            for it in lorebook
        ),
    }
