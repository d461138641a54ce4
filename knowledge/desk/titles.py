"""Finds the GM's pages by title. Titles are not in the index, which players' searches share."""

from django.urls import reverse

from campaigns.limits import NAME_CHARACTERS
from campaigns.models import Campaign, Session
from campaigns.sources import SESSION_KINDS, written_sources
from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from knowledge.desk.reading import sees_the_desk
from prose.names import name_key

MOST_PAGES = 4

_titles: ViewpointCache[list[tuple[int, str]]] = ViewpointCache(size=8)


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
    titles = _titles.get(viewpoint, lambda: _keyed_titles(viewpoint.campaign))
    return {
        pk for pk, key in titles if key == wanted or (" " in wanted and f" {wanted} " in f" {key} ")
    }


def _keyed_titles(campaign: Campaign) -> list[tuple[int, str]]:
    sources = written_sources(campaign)
    of_sessions = sources.filter(kind__in=SESSION_KINDS).values_list("pk", "session__title")
    titles = sources.values_list("pk", "title").union(of_sessions, all=True)
    return [(pk, name_key(title)) for pk, title in titles if title]
