"""Writing an import's notes as sources, without ever overwriting what the GM changed here."""

import re
from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict
from campaigns.models import Campaign, Session, Source
from campaigns.sources import create_source, delete_source, update_source
from shards.models import Status
from shards.readers.document import Passage
from shards.staging import shards_for_review
from shards.store import set_flag
from transfer.formats.table_talk import flag_table_talk
from transfer.imports.choices import Choices
from transfer.imports.ledger import Ledger, content_hash, is_edited
from transfer.imports.planning import PlannedSource
from transfer.models import ImportedFact, ImportedNote

State = ImportedNote.State
# "Session 4:", "Session on 2031-03-09 -" and the like, before a session's own title.
SESSION_PREFIX = re.compile(r"^(?:[^\W\d]+\W+){0,2}\d[\d./-]*\s*(?:[:–—-]\s*|$|\s)")


def write_source(ledger: Ledger, planned: PlannedSource) -> None:
    row = ledger.notes.get(planned.key) or ImportedNote(
        campaign=ledger.campaign, parent=ledger.parent, key=planned.key
    )
    before = _arrival(row)
    has_changed = (row.title, row.text) != (planned.title, planned.text)
    if row.source:
        _update(ledger, row, row.source, planned, has_changed)
    elif has_changed:
        _create(ledger, row, planned)
    row.title, row.text = planned.title, planned.text
    row.standing, row.session = planned.standing, planned.session
    if _arrival(row) != before:
        row.save()
    ledger.notes[planned.key] = row


def mark_vanished(ledger: Ledger, present: Collection[str]) -> None:
    """A file that could not be read this time has not vanished."""
    unread = {skipped.path for skipped in ledger.report.skipped}
    for key, row in ledger.notes.items():
        if key in present or key.partition("#")[0] in unread or row.state == State.KEPT:
            continue
        if row.source:
            row.state = State.VANISHED
            row.save(update_fields=["state"])
            ledger.report.vanished += 1
            ledger.report.to_settle.append(f"{row.title} is no longer in the files. It was kept.")
        else:
            row.delete()


def settle(row: ImportedNote, *, follow_files: bool, user: User) -> None:
    """End a conflict, or a note's vanishing: as the files have it, or as it is here."""
    with changing_canon(row.campaign):
        row.refresh_from_db()
        if not row.source or row.state not in (State.CONFLICT, State.VANISHED):
            raise Conflict("This has been settled already.")
        if follow_files and row.state == State.VANISHED:
            delete_source(row.source, user=user)
            row.delete()
            return
        if follow_files:
            approve = Choices(**row.parent.choices).approve
            _rewrite(row.source, row.title, row.text, approve=approve, user=user)
        row.state = State.KEPT if row.state == State.VANISHED else State.IN_STEP
        row.save(update_fields=["state"])


def trust_reviewed_notes(campaign: Campaign, shard_ids: list[int]) -> None:
    """Once nothing of a note waits for review, what the GM writes in it is their own."""
    shards = shards_for_review(campaign)
    waiting = shards.filter(source=OuterRef("pk"), status=Status.STAGING)
    touched = shards.filter(id__any=shard_ids, status=Status.APPROVED).values("source")
    imported = Source.objects.of(campaign).filter(parent__isnull=False, pre_approved=False)
    imported.filter(~Exists(waiting), pk__in=touched).update(pre_approved=True)


def _arrival(row: ImportedNote) -> tuple[object, ...]:
    return row.title, row.text, row.standing, row.session, row.state, row.source_id


def _create(ledger: Ledger, row: ImportedNote, planned: PlannedSource) -> None:
    row.source = create_source(
        ledger.campaign,
        kind=planned.kind,
        title=planned.title,
        text=planned.text,
        user=ledger.user,
        session=planned.session,
        standing=planned.standing,
        parent=ledger.parent.source,
        pre_approved=ledger.approves(planned.note),
        imported_hash=content_hash(planned.title, planned.text),
        **_origin(planned),
    )
    if row.pk:
        ImportedFact.objects.of(ledger.campaign).filter(note=row).delete()
    row.state, row.revealed = State.IN_STEP, False
    _describe_session(row.source, planned)
    ledger.report.added += 1


def _update(
    ledger: Ledger, row: ImportedNote, source: Source, planned: PlannedSource, has_changed: bool
) -> None:
    report = ledger.report
    if row.state != State.CONFLICT:
        row.state = State.IN_STEP
    if any(getattr(source, name) != value for name, value in _origin(planned).items()):
        Source.objects.of(ledger.campaign).filter(pk=source.pk).update(**_origin(planned))
    standing = planned.standing if planned.standing != row.standing else None
    session = planned.session if planned.session != row.session else None
    if standing or session is not None:
        update_source(source, user=ledger.user, standing=standing, session=session, importing=True)
    if has_changed or row.state == State.CONFLICT:
        # The GM may have saved since this version began to be applied.
        source.refresh_from_db()
        agrees = (source.title, source.text) == (planned.title, planned.text)
        row.state = State.CONFLICT if is_edited(source) and not agrees else State.IN_STEP
    if row.state == State.CONFLICT:
        report.conflicts += 1
        report.to_settle.append(
            f"{source.title} changed both here and in the files. Yours is kept."
        )
    elif has_changed:
        approve = ledger.approves(planned.note)
        source = _rewrite(source, planned.title, planned.text, approve=approve, user=ledger.user)
        _describe_session(source, planned)
        report.updated += 1
    else:
        report.unchanged += 1


def _rewrite(source: Source, title: str, text: str, *, approve: bool, user: User | None) -> Source:
    this_source = Source.objects.of(source.campaign).filter(pk=source.pk)
    this_source.update(pre_approved=approve, imported_hash=content_hash(title, text))
    return update_source(source, user=user, title=title, text=text, importing=True)


def _origin(planned: PlannedSource) -> dict[str, Any]:
    note = planned.note
    tags = [*note.tags, "transcript"] if note.kind == "transcript" else note.tags
    return {"origin_key": planned.key, "folder": note.folder, "tags": tags}


def _describe_session(source: Source, planned: PlannedSource) -> None:
    """Fill in what the session lacks, and flag what in a transcript is not the game."""
    note = planned.note
    if source.session_id is None:
        return
    session = Session.objects.of(source.campaign).filter(pk=source.session_id)
    if note.date:
        session.filter(date=None).update(date=note.date)
    if note.kind == "session":
        session.filter(title="").update(title=SESSION_PREFIX.sub("", note.title))
        return
    shards = list(shards_for_review(source.campaign).filter(source=source))
    passages = flag_table_talk([Passage(shard.text) for shard in shards])
    for flag in {flag for passage in passages for flag in passage.flags}:
        pairs = zip(shards, passages, strict=True)
        set_flag(source.campaign, [shard.pk for shard, p in pairs if flag in p.flags], flag)
