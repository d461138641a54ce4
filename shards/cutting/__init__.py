"""Cut a document into passages."""

from shards.cutting.passages import cut, cut_markdown

__all__ = ["cut", "cut_markdown"]
