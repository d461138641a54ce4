"""The "previously on" for players: drafted from what the party knows, and kept as a note."""

from django.contrib.auth.models import User

from assistant.prep.accounts import Account, account_of
from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput
from campaigns.models import NoteType, Session, Source, SourceKind
from campaigns.moments import end_of
from campaigns.sources import written_sources
from campaigns.viewpoints import party_viewpoint
from knowledge.reveals.selection import Selection
from shards.models import SourcePlacement
from shards.sources import create_source, update_source


def drafted_recap(session: Session) -> Account:
    return account_of(party_viewpoint(session.campaign), session.number)


def saved_recap(session: Session) -> Source | None:
    notes = written_sources(session.campaign).filter(note_type=NoteType.RECAP, session=session)
    return notes.order_by("id").first()


def is_revealed(recap: Source | None) -> bool:
    if recap is None:
        return False
    shared = party_viewpoint(recap.campaign).datasets
    return (
        SourcePlacement.objects.of(recap.campaign).filter(source=recap, dataset__in=shared).exists()
    )


def save_recap(
    session: Session,
    text: str,
    *,
    user: User | None,
    reveal: bool = False,
    based_on: int | None = None,
) -> Source:
    """A session has one recap, so saving again changes it. `based_on` is 0 for a new one."""
    if not text.strip():
        raise BadInput("The recap is empty. Write something first.")
    campaign, text = session.campaign, text.replace("\r\n", "\n")
    with changing_canon(campaign):
        recap = saved_recap(session)
        if recap is None:
            recap = create_source(
                campaign,
                kind=SourceKind.NOTE,
                note_type=NoteType.RECAP,
                title=f"{session} recap",
                text=text,
                session=session.number,
                user=user,
            )
        elif recap.text != text:
            recap = update_source(recap, user=user, text=text, based_on=based_on)
        if reveal:
            Selection(campaign, sources=[recap]).reveal(["main"], moment=end_of(session.number))
        return recap
