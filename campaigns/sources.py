"""Actions on written sources. `shards` hears of each and keeps the passages in step."""

from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, QuerySet

from campaigns import signals
from campaigns.canon_lock import changing_canon
from campaigns.current_session import session_for_part
from campaigns.errors import BadInput, Conflict, NotFound
from campaigns.limits import checked_choice, checked_line, checked_text, parse_id
from campaigns.models import Campaign, NoteType, Revision, Session, Source, SourceKind, Standing
from campaigns.moments import moment_at

LINE_CHARACTERS = 10_000
MOST_ALIASES = 100
SESSION_KINDS = (SourceKind.SESSION_SETUP, SourceKind.SESSION_PLAY, SourceKind.SESSION_WRAP_UP)
WRITTEN_KINDS = (
    SourceKind.OVERVIEW,
    SourceKind.CHAPTER,
    *SESSION_KINDS,
    SourceKind.NOTE,
    SourceKind.CONTEXT,
    SourceKind.CHARACTER_SHEET,
)
_STANDINGS: dict[str, str] = {
    SourceKind.CHAPTER: Standing.PLANNED,
    SourceKind.SESSION_SETUP: Standing.PLANNED,
    SourceKind.SESSION_PLAY: Standing.HAPPENED,
    SourceKind.SESSION_WRAP_UP: Standing.HAPPENED,
    NoteType.PLOT_HOOK: Standing.PLANNED,
    NoteType.RECAP: Standing.HAPPENED,
}


class StaleEdit(Conflict):
    """The source was saved elsewhere since this edit began."""


def written_sources(campaign: Campaign) -> QuerySet[Source]:
    return Source.objects.of(campaign).filter(kind__in=WRITTEN_KINDS).select_related("session")


def access_source(campaign: Campaign, source_id: object) -> Source:
    source = written_sources(campaign).filter(pk=parse_id(source_id)).first()
    if source is None:
        raise NotFound("There is no such source in this campaign.")
    return source


def session_numbered(campaign: Campaign, number: int) -> Session:
    """The session with this number, created if it is new."""
    moment_at(number)
    return Session.objects.of(campaign).get_or_create(campaign=campaign, number=number)[0]


def latest_session_number(campaign: Campaign) -> int | None:
    return Session.objects.of(campaign).aggregate(latest=Max("number"))["latest"]


def create_source(
    campaign: Campaign,
    *,
    kind: str,
    title: str,
    text: str = "",
    user: User | None,
    session: int | None = None,
    note_type: str = "",
    standing: str | None = None,
    importing: bool = False,
    aliases: Sequence[str] = (),
    **origin: Any,
) -> Source:
    """A session's part needs no session named. `origin` is for importers."""
    checked_choice(kind, WRITTEN_KINDS, what="A source's kind")
    with changing_canon(campaign):
        if session is None and kind in SESSION_KINDS:
            session = session_for_part(campaign, kind)
        siblings = Source.objects.of(campaign).filter(kind=kind)
        source = Source(campaign=campaign, kind=kind, **origin)
        source.position = (siblings.aggregate(last=Max("position"))["last"] or 0) + 1
        standing = standing or _STANDINGS.get(note_type or kind, Standing.LORE)
        _assign(source, title, text, session, note_type, standing)
        source.aliases = _checked_aliases(aliases)
        return _save(source, user, importing=importing or source.parent_id is not None)


def update_source(
    source: Source,
    *,
    user: User | None,
    title: str | None = None,
    text: str | None = None,
    session: int | None = None,
    note_type: str | None = None,
    standing: str | None = None,
    undated: bool = False,
    based_on: int | None = None,
    importing: bool = False,
    aliases: Sequence[str] | None = None,
) -> Source:
    """Change what is given. With `based_on`, refuse unless that is still the source's version."""
    with changing_canon(source.campaign):
        source = access_source(source.campaign, source.pk)
        if based_on is not None and based_on != source.version:
            raise StaleEdit("This was saved elsewhere since you opened it. Compare the two first.")
        before = _content(source)
        if standing is None and note_type is not None and source.standing == _standing(source):
            standing = _STANDINGS.get(note_type or source.kind, Standing.LORE)
        _assign(source, title, text, session, note_type, standing)
        if aliases is not None:
            source.aliases = _checked_aliases(aliases)
        if undated and source.kind not in SESSION_KINDS:
            source.session = None
        if _content(source) == before:
            return source
        source.version += 1
        return _save(source, user, importing=importing)


def set_resolved(hook: Source, resolved: bool) -> Source:
    """Resolve a plot hook, or open it again. Its text stays canon either way."""
    if hook.note_type != NoteType.PLOT_HOOK:
        raise BadInput("Only a plot hook is open or resolved.")
    with changing_canon(hook.campaign):
        Source.objects.of(hook.campaign).filter(pk=hook.pk).update(resolved=resolved)
    hook.resolved = resolved
    return hook


def delete_source(source: Source, *, user: User | None) -> None:
    """Delete a source of any kind, with the sources that were imported in it."""
    with changing_canon(source.campaign):
        signals.source_deleting.send(Source, source=source, user=user)
        Source.objects.of(source.campaign).filter(parent=source).delete()
        source.delete()


def inbox_source(campaign: Campaign, key: str, *, title: str) -> Source:
    """The source of what is sent in for review with no conversation of its own."""
    kind = SourceKind.CONVERSATION
    inbox = Source.objects.of(campaign).filter(kind=kind, origin_key=key).first()
    return inbox or Source.objects.create(
        campaign=campaign, kind=kind, origin_key=key, title=title, pre_approved=False
    )


def play_log_of(campaign: Campaign, session: int) -> Source | None:
    """The log that quick lines go to. An imported one is left as it came."""
    logs = written_sources(campaign).filter(kind=SourceKind.SESSION_PLAY, parent=None)
    return logs.filter(session__number=session).order_by("id").last()


def append_to_play(campaign: Campaign, session: int, line: str, *, user: User | None) -> Source:
    """Add a paragraph to a session's play log, which is read under the lock: no line is lost."""
    line = checked_line(line, what="The line", limit=LINE_CHARACTERS)
    with changing_canon(campaign):
        log = play_log_of(campaign, session)
        if log is None:
            kind = SourceKind.SESSION_PLAY
            title = part_title(kind, session)
            return create_source(
                campaign, kind=kind, title=title, text=line, session=session, user=user
            )
        log.text = checked_text(f"{log.text.rstrip()}\n\n{line}".lstrip(), what="The play log")
        # One revision for a run of lines: each would be a copy of all the lines before it.
        revisions_of(log).filter(version=log.version, appended=True).delete()
        log.version += 1
        return _save(log, user, appended=True)


def part_title(kind: str, session: int) -> str:
    return f"Session {session} {SourceKind(kind).label.removeprefix('Session ')}"


def revisions_of(source: Source) -> QuerySet[Revision]:
    return Revision.objects.of(source.campaign).filter(source=source).order_by("-version")


def access_revision(source: Source, version: int) -> Revision:
    revision = revisions_of(source).filter(version=version).first()
    if revision is None:
        raise NotFound("This source has no such version.")
    return revision


def restore_revision(
    source: Source, version: int, *, user: User | None, based_on: int | None = None
) -> Source:
    """Save an earlier title and text as the newest version, so that this too can be undone."""
    old = access_revision(source, version)
    return update_source(source, user=user, title=old.title, text=old.text, based_on=based_on)


def move_chapter(chapter: Source, place: int) -> None:
    """Make it the chapter with this number, counting from 1."""
    if chapter.kind != SourceKind.CHAPTER:
        raise BadInput("Only a chapter has a position.")
    with changing_canon(chapter.campaign):
        chapters = Source.objects.of(chapter.campaign).filter(kind=SourceKind.CHAPTER)
        ordered = list(chapters.exclude(pk=chapter.pk).order_by("position", "id").only("position"))
        ordered.insert(min(max(place - 1, 0), len(ordered)), chapter)
        for position, each in enumerate(ordered, start=1):
            each.position = position
        chapters.bulk_update(ordered, ["position"], batch_size=500)


def _standing(source: Source) -> str:
    """What its standing is unless the GM has chosen another."""
    return _STANDINGS.get(source.note_type or source.kind, Standing.LORE)


def _content(source: Source) -> tuple[object, ...]:
    names = source.title, source.aliases
    return names, source.text, source.session_id, source.note_type, source.standing


def _checked_aliases(aliases: Sequence[str]) -> list[str]:
    lines = (checked_line(alias, what="An alias") for alias in aliases if alias.strip())
    if len(distinct := list(dict.fromkeys(lines))) > MOST_ALIASES:
        raise BadInput(f"A page can have at most {MOST_ALIASES} aliases.")
    return distinct


def _assign(
    source: Source,
    title: str | None,
    text: str | None,
    session: int | None,
    note_type: str | None,
    standing: str | None,
) -> None:
    if title is not None and (title != source.title or not title):
        source.title = checked_line(title, what="The title")
    if text is not None:
        source.text = checked_text(text, what="The text")
    if session is not None:
        source.session = session_numbered(source.campaign, session)
    if note_type and source.kind != SourceKind.NOTE:
        raise BadInput("Only a note has a note type.")
    if note_type is not None:
        source.note_type = note_type and checked_choice(
            note_type, NoteType.values, what="A note's type"
        )
    if standing is not None:
        source.standing = checked_choice(standing, Standing.values, what="The standing")


def _save(
    source: Source, user: User | None, *, importing: bool = False, appended: bool = False
) -> Source:
    source.save()
    Revision.objects.create(
        campaign=source.campaign,
        source=source,
        version=source.version,
        title=source.title,
        text=source.text,
        appended=appended,
        user=user,
    )
    signals.source_changed.send(Source, source=source, user=user, importing=importing)
    return source
