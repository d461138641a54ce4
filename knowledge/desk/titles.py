"""Finds the GM's pages by title. Titles are not in the index, which players' searches share."""

from django.urls import reverse

from campaigns.limits import NAME_CHARACTERS
from campaigns.models import Session
from campaigns.sources import SESSION_KINDS, written_sources
from campaigns.viewpoints import Viewpoint
from knowledge.desk.reading import sees_the_desk
from knowledge.names import name_key

MOST_PAGES = 4


def pages_titled(viewpoint: Viewpoint, typed: str) -> list[tuple[str, str]]:
    """The titles that hold every typed word, with their addresses: sessions, then the shortest."""
    words, campaign = name_key(typed).split(), viewpoint.campaign
    if not sees_the_desk(viewpoint) or len("".join(words)) < 2:
        return []

    def matches(title: str) -> bool:
        key = name_key(title)
        # Only a script with spaces has words that begin somewhere.
        return all(f" {word}" in f" {key}" if word.isascii() else word in key for word in words)

    found = [
        (
            f"{session}: {session.title}" if session.title else f"{session}",
            session.get_absolute_url(),
        )
        for session in Session.objects.of(campaign)
        if matches(f"{session} {session.title} {session.world_date}")
    ]
    # An import's notes are not canon until they have been reviewed.
    sources = written_sources(campaign).filter(pre_approved=True).values_list("title", "pk")
    titled = sorted((row for row in sources if matches(row[0])), key=lambda row: len(row[0]))
    found += [
        (title, reverse("source", args=[campaign.pk, pk])) for title, pk in titled[:MOST_PAGES]
    ]
    return found[:MOST_PAGES]


def sources_titled(viewpoint: Viewpoint, query: str) -> set[int]:
    """Those whose title, or whose session's, is the query or has it as two or more words."""
    wanted = name_key(query)
    if not viewpoint.is_gm or not 0 < len(wanted) <= NAME_CHARACTERS:
        return set()

    def matches(title: str) -> bool:
        key = name_key(title)
        return key == wanted or (" " in wanted and f" {wanted} " in f" {key} ")

    rows = written_sources(viewpoint.campaign).values_list("pk", "kind", "title", "session__title")
    return {
        pk
        for pk, kind, title, session_title in rows
        if matches(title) or (kind in SESSION_KINDS and matches(session_title or ""))
    }
