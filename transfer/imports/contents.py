"""What an import brought, as lists of links for its page."""

from collections import defaultdict

from django.urls import reverse

from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from transfer.imports.findings import NOUNS
from transfer.imports.ledger import notes_of
from transfer.models import Import


def contents_of(parent: Import) -> list[tuple[str, list[tuple[str, str]]]]:
    """Headings, each with names and addresses. An entity has a page once its name is canon."""
    directory = directory_of(gm_viewpoint(parent.campaign))
    groups: dict[str, dict[int, tuple[str, str]]] = defaultdict(dict)
    rows = notes_of(parent).defer("text", "source__text").order_by("session", "title")
    for row in rows:
        if not row.source:
            continue
        if row.session is not None:
            url = reverse("session", args=[parent.campaign_id, row.session])
            groups["session"].setdefault(row.session, (row.title, url))
        elif known := directory.get(row.entity_id or 0):
            groups[known.kind][known.id] = (known.name, known.get_absolute_url())
        else:
            groups[row.kind][-row.pk] = (row.source.title, row.source.get_absolute_url())
    return [
        (f"{noun.capitalize()}s", [*groups[kind].values()])
        for kind, noun in NOUNS.items()
        if groups[kind]
    ]
