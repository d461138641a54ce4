import time
from collections.abc import Generator, Iterator
from contextlib import closing

SECONDS_BETWEEN = 0.15


def throttled(texts: Generator[str, None, None]) -> Iterator[str]:
    """A few of a growing reply's states each second, and its last. Checking every one is waste."""
    shown, shown_at, text = "", 0.0, ""
    with closing(texts):
        for text in texts:
            if time.monotonic() - shown_at > SECONDS_BETWEEN:
                yield (shown := text)
                shown_at = time.monotonic() if text else 0.0
    if text != shown:
        yield text
