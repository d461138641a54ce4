"""Rows that pass the gate for anyone but the GM come with their texts as that reader gets them.

Only whole rows do: `values()` gives what is stored. Such a row is for reading, never for saving.
"""

from collections.abc import Callable, Iterator
from typing import Any, ClassVar, Self, TypeVar

from django.db.models import Model, QuerySet
from django.db.models.query import ModelIterable

from campaigns.viewpoints import Viewpoint
from prose.addresses import words_of_title

M = TypeVar("M", bound=Model)
Wording = Callable[[str], str]
# The field that holds Markdown, for each model behind the gate that has one.
_MARKDOWN = {"ShardText": "text", "Evidence": "quote", "Fact": "value"}


class WordedRows(QuerySet[M]):
    # Set by `knowledge`, since the wording depends on the names that the reader knows.
    wording_for: ClassVar[Callable[[Viewpoint], Wording]]
    viewpoint: Viewpoint

    def _clone(self) -> Self:
        clone = super()._clone()  # type: ignore[misc]
        clone.viewpoint = self.viewpoint
        return clone


class _WordingIterable(ModelIterable):
    def __iter__(self) -> Iterator[Any]:
        assert isinstance(self.queryset, WordedRows)
        wording = WordedRows.wording_for(self.queryset.viewpoint)
        for row in super().__iter__():
            _reword(row, wording)
            yield row


def worded_for(viewpoint: Viewpoint, rows: QuerySet[M]) -> QuerySet[M]:
    if viewpoint.is_gm:
        return rows
    worded: WordedRows[M] = WordedRows(rows.model, rows.query)
    worded.viewpoint, worded._iterable_class = viewpoint, _WordingIterable
    return worded


def _reword(row: Model, wording: Wording, came_from: Model | None = None) -> None:
    """The row, and those that `select_related` loaded with it."""
    loaded, field = vars(row), _MARKDOWN.get(type(row).__name__, "")
    if field in loaded:
        loaded[field] = wording(loaded[field])
    if type(row).__name__ == "ShardText" and "title" in loaded:
        loaded["title"] = words_of_title(loaded["title"])
    for related in row._state.fields_cache.values():
        if related is not None and related is not came_from:
            _reword(related, wording, row)
