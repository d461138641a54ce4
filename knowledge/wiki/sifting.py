"""The pages that a list of the wiki shows, and the columns of its table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.http import QueryDict

from campaigns.limits import NAME_CHARACTERS, storable
from campaigns.viewpoints import Viewpoint
from knowledge.changes.status import statuses_known_to
from knowledge.order.fields import Fields, fields_of, in_words
from knowledge.order.tags import tag_key, tags_of
from knowledge.order.tree import Node, natural_key, tree_of
from knowledge.wiki.listing import matching
from prose.names import name_key

NAME, KIND, STATUS, PLACE, FOLDER = "Name", "Kind", "Status", "Located in", "Folder"
USUAL_FIELDS = 4
MOST_COLUMNS = 20
MOST_LABELS = 60


class Sieve:
    """Reads `in`, `kind`, `tag` and `q`. For a table, also `column`, `where`, `has` and `sort`."""

    def __init__(self, viewpoint: Viewpoint, query: QueryDict) -> None:
        self.viewpoint, self.query, self.tree = viewpoint, query, tree_of(viewpoint)
        self.statuses = statuses_known_to(viewpoint)
        self.within = self.tree.access(query.get("in", ""))
        self.kind, self.tag, self.typed, self.where, self.has, self.sort = (
            storable(query.get(name, "")).strip()[: NAME_CHARACTERS + 1]
            for name in ("kind", "tag", "q", "where", "has", "sort")
        )

    @property
    def is_filtering(self) -> bool:
        return bool(self.kind or self.tag or self.typed)

    @property
    def filters(self) -> QueryDict:
        given = {"in": self.within.key, "kind": self.kind, "tag": self.tag, "q": self.typed}
        return QueryDict(urlencode({name: value for name, value in given.items() if value}))

    def status_of(self, page: Node) -> str:
        return self.statuses.get(page.entity.id, "") if page.entity else ""

    @cached_property
    def pages(self) -> list[Node]:
        pages = self.tree.pages
        if self.within.key:
            inside = set(self.within.pages())
            pages = [page for page in pages if page in inside]
        if self.kind:
            pages = [page for page in pages if self.kind in (page.kind, page.own_kind)]
        if self.tag:
            tag = tags_of(self.viewpoint).get(tag_key(self.tag))
            pages = [page for page in pages if page.key in tag.keys] if tag else []
        return [page for page, _ in matching(pages, self.typed)] if self.typed else pages


@dataclass(frozen=True)
class Column:
    label: str
    value_of: Callable[[Node], str]
    order: str  # as `aria-sort` has it, if the table is sorted by this one

    @property
    def next_sort(self) -> str:
        return f"-{self.label}" if self.order == "ascending" else self.label


class Table:
    def __init__(self, sieve: Sieve) -> None:
        self.sieve, self.chosen = sieve, sieve.query.getlist("column")
        self._fields: Fields = fields_of(sieve.viewpoint)
        self._own: Mapping[str, Callable[[Node], str]] = {
            NAME: lambda page: page.name,
            KIND: lambda page: page.kind_label,
            STATUS: lambda page: sieve.status_of(page).capitalize(),
            PLACE: lambda page: place.name if (place := sieve.tree.place_of(page)) else "",
            FOLDER: lambda page: page.folder,
        }

    @cached_property
    def labels(self) -> list[str]:
        """What can be a column beside the name: the fields that most of these pages have first."""
        chosen = [it for it in self.chosen if it in self._fields]
        return list(dict.fromkeys([KIND, STATUS, PLACE, FOLDER, *self._in_use, *chosen]))

    @cached_property
    def columns(self) -> list[Column]:
        chosen = [label for label in self.chosen if label in self.labels]
        if not self.chosen:
            usual = [KIND] * (not self.sieve.kind) + [PLACE] * bool(self.sieve.tree.makings.places)
            chosen = [*usual, *self._in_use[:USUAL_FIELDS]]
        orders = {self.sieve.sort[1:]: "descending"} if self.sieve.sort.startswith("-") else {}
        orders = orders or {self.sieve.sort: "ascending"}
        return [
            Column(label, self._reader(label), orders.get(label, ""))
            for label in dict.fromkeys([NAME, *chosen[:MOST_COLUMNS]])
        ]

    @cached_property
    def pages(self) -> list[Node]:
        """Those with no value in the sorted column come last, either way."""
        pages, sort = self.sieve.pages, self.sieve.sort
        if wanted := name_key(self.sieve.has):
            where = [self._reader(self.sieve.where)] if self.sieve.where else []
            readers = where or [column.value_of for column in self.columns]
            pages = [it for it in pages if any(wanted in name_key(read(it)) for read in readers)]
        if not sort:
            return pages
        read = self._reader(sort.removeprefix("-"))
        keys = {page: natural_key(value) for page in pages if (value := read(page))}
        valued = sorted(keys, key=keys.__getitem__, reverse=sort.startswith("-"))
        return valued + [page for page in pages if page not in keys]

    @cached_property
    def _in_use(self) -> list[str]:
        counts = {label: len(values) for label, values in self._fields.items()}
        if self.sieve.pages is not self.sieve.tree.pages:
            ids = {page.entity.id for page in self.sieve.pages if page.entity}
            counts = {label: len(ids & values.keys()) for label, values in self._fields.items()}
        used = (label for label in counts if counts[label] and label not in self._own)
        return sorted(used, key=lambda label: (-counts[label], label))[:MOST_LABELS]

    def _reader(self, label: str) -> Callable[[Node], str]:
        values = self._fields.get(label, {})

        def field(page: Node) -> str:
            return in_words(values.get(page.entity.id, "")) if page.entity else ""

        own = self._own.get(label)
        if own and values and label != NAME:
            return lambda page: field(page) or own(page)
        return own or field
