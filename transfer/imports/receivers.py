from typing import Any

from django.db.models import ForeignObjectRel
from django.dispatch import receiver

from campaigns import signals as campaign_signals
from campaigns.models import Campaign, Session, Source, SourceKind
from shards import signals as shard_signals
from transfer.imports.notes import trust_reviewed_notes
from transfer.imports.previews import discard_forgotten_previews


@receiver(shard_signals.canon_changed)
def follow_review(campaign: Campaign, shard_ids: list[int], **_: Any) -> None:
    trust_reviewed_notes(campaign, shard_ids)


@receiver(campaign_signals.source_deleting)
def delete_emptied_sessions(source: Source, **_: Any) -> None:
    """A session goes with an import if nothing else belongs to it."""
    if source.kind != SourceKind.RESOURCE:
        return
    notes = Source.objects.of(source.campaign).filter(parent=source, session__isnull=False)
    if not (session_ids := set(notes.values_list("session", flat=True))):
        return
    notes.update(session=None)
    for relation in Session._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            rows = relation.field.model._base_manager.filter(
                **{f"{relation.field.name}__in": session_ids}
            )
            session_ids -= set(rows.values_list(relation.field.name, flat=True))
    Session.objects.of(source.campaign).filter(pk__in=session_ids, ended_at=None).delete()


@receiver(campaign_signals.sweeping)
def tidy_previews(**_: Any) -> None:
    discard_forgotten_previews()
