"""Cut a document into passages."""

from shards.cutting.passages import cut

__all__ = ["cut"]
