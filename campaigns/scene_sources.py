"""Actions on a scene's source, which stays empty until the scene is committed."""

from django.contrib.auth.models import User

from campaigns import signals
from campaigns.canon_lock import changing_canon
from campaigns.models import Session, Source, SourceKind, Standing


def new_source(session: Session, number: int) -> Source:
    return Source.objects.create(
        campaign=session.campaign,
        kind=SourceKind.SCENE,
        standing=Standing.HAPPENED,
        title=f"Scene {number}",
        session=session,
        position=number,
    )


def move_to_session(source: Source, session: Session) -> None:
    with changing_canon(source.campaign):
        source.session = session
        source.save(update_fields=["session"])


def record_narrative(source: Source, narrative: str, *, user: User | None) -> None:
    with changing_canon(source.campaign):
        source.text = narrative
        source.save()
        signals.source_changed.send(Source, source=source, user=user)


def correct_narrative(source: Source, narrative: str) -> None:
    """Its shards have been corrected already, so there is nothing new to read."""
    with changing_canon(source.campaign):
        source.text = narrative
        source.save(update_fields=["text", "updated_at"])
