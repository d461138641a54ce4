"""From a file to its passages, in a child process."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from shards.cutting.passages import cut
from shards.readers.document import Document, Passage
from shards.readers.isolation import run_isolated


def read_passages(
    path: Path, file_name: str, on_progress: Callable[[int, int], None] | None = None
) -> tuple[Document, list[Passage]]:
    """The file's passages, and its document without the blocks."""
    return run_isolated(read_and_cut, path, file_name, on_progress=on_progress)


def read_and_cut(
    path: Path, file_name: str, on_progress: Callable[[int, int], None] | None = None
) -> tuple[Document, list[Passage]]:
    # Only the child needs the readers' libraries.
    from shards.readers.sniffing import read_path

    document = read_path(path, file_name, on_progress)
    return replace(document, blocks=[]), cut(document)
