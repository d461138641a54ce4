"""What to do next, in the campaign's own names."""

from collections import Counter
from dataclasses import dataclass

from django.urls import reverse

from campaigns.models import Campaign
from knowledge.state.scoring import BREADTH, area_points
from knowledge.state.survey import Piece, Survey

MOST_STEPS = 5
MOST_OF_A_SORT = 3
THIN = 0.75

# For each area: the step when it is empty, and when it only wants more.
_ADDING = {
    "premise": ("Write the overview: the place, the trouble and the tone", ""),
    "character": ("Create your first character", "Add a character who wants something"),
    "location": ("Describe the place where play begins", "Add a place that the party could go to"),
    "faction": ("Add a faction with an aim of its own", "Add a faction to rival {}"),
    "thing": ("Add an item worth fighting over", "Add an item, a creature or a clue"),
    "chapter": ("Outline the first chapter", "Outline the chapter after “{}”"),
    "hook": ("Note a plot hook", "Note another plot hook"),
    "session": ("Plan session 1", "Plan session {}"),
    "lore": ("Note something that is true of this world", "Note a custom, a law or a legend"),
}
_DESCRIBING = {
    "character": "Give {} a motive",
    "location": "Describe what the party finds at {}",
    "faction": "Say what {} is after",
    "thing": "Say why {} matters",
    "premise": "Say more in the overview about what is at stake",
    "chapter": "Say what is at stake in “{}”",
    "hook": "Say where “{}” could lead",
    "lore": "Fill out “{}”",
}
_NEW_SOURCES = {
    "premise": "kind=overview",
    "chapter": "kind=chapter",
    "hook": "note_type=plot_hook",
    "lore": "note_type=world_building",
}


@dataclass(frozen=True)
class Step:
    text: str
    url: str


def steps_for(campaign: Campaign, survey: Survey) -> list[Step]:
    """The thinnest pieces first, and then the areas where one more piece would count most."""
    order = list(BREADTH)
    thin = sorted(
        (piece for piece in survey.pieces if piece.depth < THIN),
        key=lambda piece: (piece.depth, order.index(piece.area), -piece.id),
    )
    counts = Counter(piece.area for piece in survey.pieces)
    gains = {a: area_points(a, counts[a] + 1) - area_points(a, counts[a]) for a in BREADTH}
    wanting = sorted((area for area in gains if gains[area]), key=lambda area: -gains[area])
    latest = {piece.area: piece for piece in sorted(survey.pieces, key=lambda piece: piece.id)}

    steps = [_deepening(campaign, piece) for piece in thin[:MOST_OF_A_SORT]]
    steps += [_adding(campaign, area, latest.get(area)) for area in wanting[:MOST_OF_A_SORT]]
    if not survey.has_uploads and not counts["session"]:
        text = "Upload an adventure or your old notes, if you have any"
        steps.append(Step(text, reverse("library", args=[campaign.pk])))
    return steps[:MOST_STEPS] or [_adding(campaign, "session", latest.get("session"))]


def _deepening(campaign: Campaign, piece: Piece) -> Step:
    if piece.area == "session":
        text = f"Write more of session {piece.id}"
        return Step(text, reverse("session", args=[campaign.pk, piece.id]))
    text = _DESCRIBING[piece.area].format(piece.name)
    if piece.area == "premise":
        return Step(text, reverse("overview", args=[campaign.pk]))
    if not piece.is_entity:
        return Step(text, reverse("source-edit", args=[campaign.pk, piece.id]))
    if piece.written >= 0.5 and not piece.relationships:
        text = f"Tie {piece.name} to someone or somewhere"
    elif piece.written >= 0.25:
        text = f"Add a telling detail or a secret to {piece.name}"
    return Step(text, reverse("entity", args=[campaign.pk, piece.id]))


def _adding(campaign: Campaign, area: str, latest: Piece | None) -> Step:
    first, another = _ADDING[area]
    text, new_source = another.format(latest.name) if latest else first, _NEW_SOURCES.get(area)
    if area == "session":
        number = latest.id + 1 if latest else 1
        text, new_source = another.format(number), f"kind=session_setup&session={number}"
    if new_source:
        return Step(text, f"{reverse('source-new', args=[campaign.pk])}?{new_source}")
    kind = "item" if area == "thing" else area
    return Step(text, f"{reverse('entity-new', args=[campaign.pk])}?kind={kind}")
