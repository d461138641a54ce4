"""Tables that the GM keeps under a name."""

from django.http import QueryDict

from campaigns.canon_lock import changing_canon
from campaigns.limits import checked_line, checked_text
from campaigns.models import Campaign
from knowledge.models import SavedTable

TABLE_CHARACTERS = 60
QUERY_CHARACTERS = 4_000
_SETTINGS = ("in", "kind", "tag", "q", "column", "where", "has", "sort")


def table_query(query: QueryDict) -> str:
    """The part of an address that says what a table shows."""
    kept = QueryDict(mutable=True)
    for name in _SETTINGS:
        if any(values := query.getlist(name)):
            kept.setlist(name, [value for value in values if value])
    # A page's id would be another's in a restored campaign.
    if not kept.get("in", "").startswith(("folder:", "kind:")):
        kept.pop("in", None)
    return kept.urlencode()


def save_table(campaign: Campaign, name: str, query: QueryDict) -> SavedTable:
    """It replaces one of the same name."""
    name = checked_line(name, what="The table's name", limit=TABLE_CHARACTERS)
    settings = checked_text(table_query(query), what="The table", limit=QUERY_CHARACTERS)
    with changing_canon(campaign):
        tables = SavedTable.objects.of(campaign)
        return tables.update_or_create({"query": settings}, campaign=campaign, name=name)[0]


def forget_table(campaign: Campaign, name: str) -> None:
    name = checked_line(name, what="The table's name")
    SavedTable.objects.of(campaign).filter(name=name).delete()
