"""The words of a file of any format, for telling its versions from its namesakes."""

from pathlib import Path

from shards.readers.comparing import document_text
from transfer.formats.reading import read_bundle
from transfer.formats.recognition import recognise


def file_text(path: Path, name: str) -> str:
    """Without the format's own syntax, which all files of that format share."""
    with path.open("rb") as file:
        if not recognise(file, name):
            return document_text(path, name)
    bundle = read_bundle(path, name)
    parts = [*bundle.documents]
    for note in bundle.notes:
        # A lone note is often titled by its file's name, which is known to be the same.
        is_named = len(bundle.notes) > 1 or not note.text
        parts += [note.title] * is_named + [field.value for field in note.fields] + [note.text]
    return "\n\n".join(parts)
