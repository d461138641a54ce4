"""Precision and recall of capture with no model: `python -m benchmarks.capture [--errors]`."""

import csv
import sys
from pathlib import Path

from assistant.capture.rules import find_candidates

DATA = Path(__file__).parent / "data"
SETS = {"development": "capture_messages.tsv", "held out": "capture_messages_held_out.tsv"}


def judged(file_name: str) -> list[tuple[str, str, str]]:
    """Each message with its label and the type that the rules give it."""
    with (DATA / file_name).open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        (
            row["message"],
            row["label"],
            next((found.context_type for found in find_candidates(row["message"])), "none"),
        )
        for row in rows
    ]


def main() -> None:
    print(f"{'set':<12} messages  precision  recall  right type")
    for name, file_name in SETS.items():
        rows = judged(file_name)
        hits = [label == given for _, label, given in rows if "none" not in (label, given)]
        captured = sum(given != "none" for _, _, given in rows)
        wanted = sum(label != "none" for _, label, _ in rows)
        print(
            f"{name:<12} {len(rows):>8}  {len(hits) / captured:>9.2f}  {len(hits) / wanted:>6.2f}"
            f"  {sum(hits) / len(hits):>10.2f}"
        )
    if "--errors" in sys.argv:  # Of the development set only, so that the other stays unseen.
        for message, label, given in judged(SETS["development"]):
            if label != given:
                print(f"{label:<17} {given:<17} {message}")


if __name__ == "__main__":
    main()
