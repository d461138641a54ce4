"""Things computed from one viewpoint's canon, kept until the campaign next changes."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from campaigns.canon_lock import current_revision
from campaigns.viewpoints import Viewpoint

T = TypeVar("T")


class ViewpointCache(Generic[T]):
    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, tuple[object, T]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, viewpoint: Viewpoint, build: Callable[[], T], *, variant: Hashable = None) -> T:
        # The revision is read first, so an entry is never older than its key says.
        revision, key = current_revision(viewpoint.campaign), (viewpoint, variant)
        with self._lock:
            entry = self._entries.get(key)
        if entry is None or entry[0] != revision:
            entry = (revision, build())
        with self._lock:
            self._entries[key] = entry
            self._entries.move_to_end(key)
            if len(self._entries) > self._size:
                self._entries.popitem(last=False)
        return entry[1]

    def latest(self, viewpoint: Viewpoint, *, variant: Hashable = None) -> T | None:
        """What was last built, however outdated, for a `build` that can reuse parts of it."""
        with self._lock:
            entry = self._entries.get((viewpoint, variant))
        return entry[1] if entry else None
