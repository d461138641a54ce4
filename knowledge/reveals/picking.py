"""A reveal of what the GM ticked in the wiki's tree: folders, tags and pages."""

from collections.abc import Iterable

from campaigns.models import Campaign, SourceKind
from campaigns.viewpoints import gm_viewpoint
from knowledge.models import Fact, FactKind
from knowledge.order.moving import OWN_TEXT
from knowledge.order.tags import tag_key, tags_of
from knowledge.order.tree import Node, tree_of
from knowledge.reveals.selection import Selection, revealable_sources
from shards.held_back import HeldBack
from shards.readers.doubt import doubt_about


def pages_picked(campaign: Campaign, keys: Iterable[str]) -> list[Node]:
    """A key is a node's, which takes all that is below it, or `tag:NAME`."""
    gm = gm_viewpoint(campaign)
    tree, picked = tree_of(gm), set[str]()
    for key in filter(None, keys):
        if not key.startswith("tag:"):
            picked.update(page.key for page in tree.access(key).pages())
        elif tag := tags_of(gm).get(tag_key(key.removeprefix("tag:"))):
            picked |= tag.keys
    return [page for page in tree.pages if page.key in picked]


def of_pages(campaign: Campaign, pages: list[Node]) -> Selection:
    """Without session setups, which hold plans. An entity with no note gives its own text."""
    sources = revealable_sources(campaign).exclude(kind=SourceKind.SESSION_SETUP)
    sources = sources.filter(pk__any=[pk for page in pages for pk in page.source_ids])
    selection = Selection(campaign, sources=list(sources.order_by("id")))
    bare = {page.entity.id: page for page in pages if page.entity and not page.source_ids}
    facts = Fact.objects.canon(gm_viewpoint(campaign)).filter(
        entity__any=bare, kind__in=(FactKind.NAME, *OWN_TEXT), shard__secret=False
    )
    for fact in facts.select_related("shard__content", "shard__source").order_by("pk"):
        page = bare[fact.entity_id]
        if doubt := doubt_about(fact.value, title=page.name, folder=page.folder):
            selection.doubtful_facts.append(HeldBack(fact.shard, f"{page.name}: {doubt}"))
        else:
            selection.shard_ids.append(fact.pk)
    return selection
