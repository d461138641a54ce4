"""How much of some files a reveal would hold back: `python -m benchmarks.doubt PATH… [--list]`.

A folder is read as one import, and a file by itself. No database is needed.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from shards.cutting import cut
from shards.readers.document import Passage
from shards.readers.doubt import Doubt, doubt_about, is_dialogue
from shards.readers.markdown import read_markdown
from shards.readers.sniffing import read_path
from transfer.formats.archive import folder_files, pack
from transfer.formats.reading import read_bundle

Judged = tuple[Passage, Doubt | None]


def judged_file(path: Path) -> Iterator[Judged]:
    bundle = read_bundle(path, path.name)
    for note in bundle.notes:
        spoken = note.kind == "transcript" or is_dialogue(note.text)
        whole = doubt_about("", title=note.title, folder=note.folder, tags=note.tags)
        for passage in cut(read_markdown(note.text)):
            yield passage, whole or doubt_about(passage.text, passage.headings, spoken=spoken)
    if path.name in bundle.documents:
        for passage in cut(read_path(path, path.name)):
            yield passage, doubt_about(passage.text, passage.headings, title=path.stem)


def judged(path: Path) -> list[Judged]:
    if path.is_file():
        return list(judged_file(path))
    with tempfile.NamedTemporaryFile(suffix=".zip") as archive:
        pack(folder_files(path), archive)
        return list(judged_file(Path(archive.name)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--list", action="store_true", help="print every reason")
    options = parser.parse_args()
    for path in options.paths:
        unmarked = [(passage, doubt) for passage, doubt in judged(path) if not passage.secret]
        held = [(passage, doubt) for passage, doubt in unmarked if doubt]
        words = [sum(len(passage.text.split()) for passage, _ in it) for it in (held, unmarked)]
        share = words[0] / (words[1] or 1)
        print(f"{path.name}: {len(held):,} of {len(unmarked):,} passages, {share:.1%} of the words")
        reasons = Counter(str(doubt) for _, doubt in held)
        for reason, count in reasons.most_common() if options.list else ():
            print(f"  {count:4} {reason}")


if __name__ == "__main__":
    main()
