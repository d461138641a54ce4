"""An import's memory of its notes, and how a new version is matched with it."""

import hashlib
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.db.models import QuerySet
from rapidfuzz import fuzz, process

from campaigns.models import Campaign, Session, Source
from campaigns.sources import latest_session_number
from transfer.formats.bundle import Note
from transfer.formats.sessions import number_sessions
from transfer.imports.choices import Choices
from transfer.imports.planning import SESSION_KINDS, PlannedSource
from transfer.imports.report import Report
from transfer.models import Import, ImportedNote

RENAME_LIKENESS = 80
COMPARED_CHARACTERS = 3_000
# Shorter texts are too much alike to tell a rename from two different notes.
SHORTEST_COMPARED = 60
MOST_COMPARISONS = 250_000


@dataclass
class Ledger:
    """One application of one version."""

    parent: Import
    choices: Choices
    user: User | None
    report: Report
    notes: dict[str, ImportedNote] = field(init=False)

    def __post_init__(self) -> None:
        self.notes = {note.key: note for note in notes_of(self.parent)}

    @property
    def campaign(self) -> Campaign:
        return self.parent.campaign

    def approves(self, note: Note) -> bool:
        return self.choices.approve and not note.draft


def notes_of(parent: Import) -> QuerySet[ImportedNote]:
    notes = ImportedNote.objects.of(parent.campaign).filter(parent=parent)
    return notes.select_related("source__campaign").order_by("key")


def content_hash(title: str, text: str) -> str:
    return hashlib.sha256(f"{title}\n{text}".encode()).hexdigest()


def is_edited(source: Source) -> bool:
    return source.imported_hash != content_hash(source.title, source.text)


def session_numbers(
    campaign: Campaign, notes: Sequence[Note], choices: Choices, known: Collection[ImportedNote]
) -> dict[str, int]:
    """A note with no number of its own keeps the one it had, or joins the session of its day."""
    had = {
        key: row.session
        for row in known
        for key in (row.key, row.key.rpartition("#")[0])
        if row.session is not None
    }
    sessions = Session.objects.of(campaign).exclude(date=None).values_list("date", "number")
    days = {str(day): number for day, number in sessions}
    played = [note for note in notes if note.kind in SESSION_KINDS]
    settled = {
        note.key: number
        for note in played
        if note.session is None and (number := had.get(note.key, days.get(note.date))) is not None
    }
    return number_sessions(played, settled | choices.sessions, latest_session_number(campaign) or 0)


def follow_renames(ledger: Ledger, planned: Sequence[PlannedSource]) -> None:
    """A note that went and one that came are the same if their titles or their texts agree."""
    keys = {source.key for source in planned}
    gone = [row for key, row in ledger.notes.items() if key not in keys and row.source]
    come = [source for source in planned if source.key not in ledger.notes]
    for new, old in _pairs(come, gone):
        ledger.notes[new.key] = ledger.notes.pop(old.key)
        old.key = new.key
        old.save(update_fields=["key"])
        ledger.report.renamed += 1


def _pairs(
    come: list[PlannedSource], gone: list[ImportedNote]
) -> list[tuple[PlannedSource, ImportedNote]]:
    """Likeness is in percent. An equal text or title counts for more than any likeness."""
    if not come or not gone:
        return []
    scores: dict[tuple[int, int], float] = {}
    if len(come) * len(gone) <= MOST_COMPARISONS:
        likeness = process.cdist(
            [new.text[:COMPARED_CHARACTERS] for new in come],
            [old.text[:COMPARED_CHARACTERS] for old in gone],
            scorer=fuzz.ratio,
            score_cutoff=RENAME_LIKENESS,
        )
        for i, j in zip(*likeness.nonzero(), strict=True):
            if len(come[i].text) >= SHORTEST_COMPARED:
                scores[i, j] = likeness[i, j]
    for attribute in ("text", "title"):
        places = {getattr(old, attribute): j for j, old in enumerate(gone)}
        for i, new in enumerate(come):
            if (value := getattr(new, attribute)) and value in places:
                scores[i, places[value]] = scores.get((i, places[value]), 0) + 100
    # Notes made from one template are all alike, so a likeness counts only if it has no rival.
    rivals = Counter(i for i, _ in scores), Counter(j for _, j in scores)
    free_new, free_old = dict(enumerate(come)), dict(enumerate(gone))
    return [
        (free_new.pop(i), free_old.pop(j))
        for (i, j), score in sorted(scores.items(), key=lambda item: -item[1])
        if i in free_new and j in free_old and getattr(gone[j].source, "kind", "") == come[i].kind
        if score >= 100 or rivals[0][i] == rivals[1][j] == 1
    ]
