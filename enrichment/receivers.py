"""When enrichment starts by itself, and how suggestions keep up with edits."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from campaigns import signals
from campaigns.models import Job, NoteType, Session, Source, SourceKind
from campaigns.sources import WRITTEN_KINDS
from enrichment.anchors import anchor_suggestions, forget_source
from enrichment.runs import enrich_once_settled, jobs_of, stop_waiting
from enrichment.unread import enrichable_sources, seen_text


@receiver([signals.source_changed, signals.passages_replaced])
def keep_suggestions_on_their_quotes(source: Source, **_: Any) -> None:
    anchor_suggestions(source)


@receiver(signals.source_changed)
def enrich_written_source(source: Source, importing: bool = False, **_: Any) -> None:
    # Editing a line of an imported note should not send all the rest of it unasked.
    is_imported = importing or (source.resource_id and not seen_text(source).exists())
    is_written = source.kind in (*WRITTEN_KINDS, SourceKind.SCENE) and source.text.strip()
    if is_written and not is_imported and source.note_type != NoteType.RECAP:
        enrich_once_settled(source)


@receiver(signals.source_deleting)
def forget_deleted_source(source: Source, **_: Any) -> None:
    forget_source(source)
    jobs_of(source).exclude(status=Job.Status.RUNNING).delete()


@receiver(post_save, sender=Session)
def stop_waiting_for_a_lull(instance: Session, **_: Any) -> None:
    if instance.ended_at is None:
        return
    if sources := list(enrichable_sources(instance.campaign).filter(session=instance)):
        stop_waiting(jobs_of(*sources))
