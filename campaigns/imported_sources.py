"""Creating many written sources at once, as an import does."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Max

from campaigns import signals
from campaigns.canon_lock import changing_canon
from campaigns.limits import checked_choice, checked_line, checked_text
from campaigns.models import Campaign, Revision, Source
from campaigns.sources import WRITTEN_KINDS


def import_sources(campaign: Campaign, sources: Sequence[Source], *, user: User | None) -> None:
    """Save new sources as `create_source` would, in a number of queries that does not grow."""
    if not sources:
        return
    with changing_canon(campaign):
        by_kind = Source.objects.of(campaign).values_list("kind").annotate(Max("position"))
        positions = dict(by_kind)
        for source in sources:
            checked_choice(source.kind, WRITTEN_KINDS, what="A source's kind")
            source.campaign = campaign
            source.title = checked_line(source.title, what="The title")
            source.text = checked_text(source.text, what="The text")
            source.position = positions[source.kind] = positions.get(source.kind, 0) + 1
        Source.objects.bulk_create(sources)
        Revision.objects.bulk_create(
            Revision(
                campaign=campaign,
                source=source,
                version=source.version,
                title=source.title,
                text=source.text,
                user=user,
            )
            for source in sources
        )
        signals.sources_imported.send(Source, campaign=campaign, sources=sources, user=user)
