"""Who the party may be, while no character is marked as in it."""

from collections.abc import Sequence

from campaigns.models import Source
from campaigns.viewpoints import Viewpoint, party_of
from knowledge.directory import Known, directory_of
from knowledge.models import Entity, EntityKind

MOST_CANDIDATES = 10
_LABELS = {"pc", "pcs", "party", "player", "players", "player character", "player characters"}


def party_candidates(gm: Viewpoint, named: Sequence[Known]) -> list[tuple[Known, bool]]:
    """Ticked, those whose note is tagged or filed as a player's. Then those most `named`."""
    if party_of(gm.campaign):
        return []
    characters = Entity.objects.canon(gm).filter(kind=EntityKind.CHARACTER, note__isnull=False)
    subjects, directory = dict(characters.values_list("note", "pk")), directory_of(gm)
    notes = Source.objects.of(gm.campaign).filter(pk__any=list(subjects)).order_by("id")
    candidates = {
        known: True
        for pk, folder, tags in notes.values_list("pk", "folder", "tags")
        if any(map(_means_a_player, [folder, *tags])) and (known := directory.get(subjects[pk]))
    }
    for known in named:
        if known.kind == EntityKind.CHARACTER:
            candidates.setdefault(known, False)
    return list(candidates.items())[:MOST_CANDIDATES]


def _means_a_player(path: str) -> bool:
    """Only at the top or just below it: "events/city/pc" files something else."""
    parts = path.casefold().replace("-", " ").replace("_", " ").split("/")
    return len(parts) <= 2 and parts[-1] in _LABELS
