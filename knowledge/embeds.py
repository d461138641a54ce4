"""`![[Note]]` and `![[Note#Heading]]`: the passages that a viewpoint may read there, in place."""

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from campaigns.markdown import Linker, render_markdown
from campaigns.placeholders import without_placeholders
from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import Viewpoint
from prose.names import loose_key, name_key
from prose.plain import plain_text
from prose.wikilinks import BEFORE_SECTION, Wikilink, wikilinks
from shards.models import Shard, ShardRole
from shards.readers.syntax import escape_inline

DEEPEST = 3
MOST_EMBEDS = 30  # on one page, with those inside others
MOST_PASSAGES = 40  # in one embed

# A title and a heading, as keys. The heading is empty for a whole page.
Place = tuple[str, str]

_places: ViewpointCache[dict[Place, list[int]]] = ViewpointCache(size=12)


def place_of(link: Wikilink) -> Place:
    return name_key(link.name), loose_key(link.heading)


def readable_places(viewpoint: Viewpoint) -> dict[Place, list[int]]:
    """The passages at each place. Of two sources with one title, the older has the place."""

    def load() -> dict[Place, list[int]]:
        places: dict[Place, list[int]] = {}
        owners: dict[Place, int] = {}
        rows = _passages(viewpoint).exclude(source=None).order_by("source_id", "position", "id")
        columns = ("id", "source_id", "source__title", "content__headings")
        for shard_id, source_id, title, headings in rows.values_list(*columns):
            for heading in {"", *map(loose_key, headings)}:
                place = name_key(title), heading
                if title and owners.setdefault(place, source_id) == source_id:
                    places.setdefault(place, []).append(shard_id)
        return places

    return _places.get(viewpoint, load)


def _passages(viewpoint: Viewpoint, among: list[int] | None = None) -> QuerySet[Shard]:
    return Shard.objects.canon(viewpoint, among=among).filter(role=ShardRole.PASSAGE)


class Embeds:
    """Those of one page. What is past its limits, or would hold itself, is only a link."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        self.viewpoint = viewpoint
        self._places: dict[Place, list[int]] | None = None
        self._within: list[Place] = []
        self._count = 0

    def html(self, link: Wikilink, linker: Linker) -> str:
        if self._places is None:
            self._places = readable_places(self.viewpoint)
        ids = self._places.get(place_of(link), [])
        if not ids or len(self._within) >= DEEPEST or self._count >= MOST_EMBEDS:
            return self._link_alone(link, linker)
        self._count += 1
        found = _passages(self.viewpoint, ids[:MOST_PASSAGES]).select_related("content")
        passages = list(found.order_by("position", "id"))
        self._within.append(place_of(link))
        try:
            if not passages or self._leads_back(passages):
                return self._link_alone(link, linker)
            body = "".join(self._shown(passages, link, linker))
        finally:
            self._within.pop()
        if len(ids) > MOST_PASSAGES:
            address = reverse("source", args=[passages[0].campaign_id, passages[0].source_id])
            body += format_html('<p class="meta"><a href="{}">The page goes on.</a></p>', address)
        title = self._link_alone(link, linker, "embed-title")
        return format_html('<div class="embed">{}{}</div>', title, mark_safe(body)) if body else ""

    def _link_alone(self, link: Wikilink, linker: Linker, style: str = "embed-link") -> str:
        """Only for the GM: a page's title may say more than the passages that a player has."""
        if not self.viewpoint.is_gm:
            return ""
        label = BEFORE_SECTION.join(filter(None, [link.name, link.heading])) or link.shown
        return format_html('<p class="{}">{}</p>', style, linker.link_to(link.name, label))

    def _leads_back(self, passages: list[Shard]) -> bool:
        inner = (link for shard in passages for link in wikilinks(shard.text) if link.embed)
        return any(place_of(link) in self._within for link in inner)

    def _shown(self, passages: list[Shard], link: Wikilink, linker: Linker) -> list[str]:
        blocks: list[str] = []
        above: list[str] = []
        for shard in passages:
            path = shard.content.headings
            path = path[1:] if path and name_key(path[0]) == name_key(link.name) else path
            new = [it for at, it in enumerate(path) if path[: at + 1] != above[: at + 1]]
            keys = list(map(loose_key, new))
            if not blocks and link.heading and loose_key(link.heading) in keys:
                # The GM's title says the heading; what stands above it is not embedded.
                new = new[keys.index(loose_key(link.heading)) + self.viewpoint.is_gm :]
            is_bare = bool(path) and plain_text(shard.text) == path[-1]
            parts = [f"### {escape_inline(it)}" for it in new] + ([] if is_bare else [shard.text])
            text = "\n\n".join(parts)
            html = render_markdown(
                text if self.viewpoint.is_gm else without_placeholders(text), linker
            )
            is_marked = shard.secret and self.viewpoint.is_gm
            blocks.append(format_html('<div class="secret">{}</div>', html) if is_marked else html)
            above = path
        return blocks
