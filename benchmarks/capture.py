"""Precision and recall of capture with no chat model: `python -m benchmarks.capture [--errors]`.

With `--errors`, it lists the development set's mistakes and leaves the held-out set unseen.
"""

import csv
import os
import sys
from pathlib import Path

import django

from assistant.capture.rules import find_candidates

DATA = Path(__file__).parent / "data"
SETS = {"development": "capture_messages.tsv", "held out": "capture_messages_held_out.tsv"}


def judged(file_name: str, *, in_english: bool = True) -> list[tuple[str, str, str]]:
    """Each message with its label and the type that capture gives it."""
    with (DATA / file_name).open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [
        (row["message"], row["label"], _type_of(row["message"], language))
        for row in rows
        if ((language := row.get("language", "en")) == "en") == in_english
    ]


def _type_of(message: str, language: str) -> str:
    return next((found.context_type for found in find_candidates(message, language)), "none")


def _score(name: str, rows: list[tuple[str, str, str]]) -> None:
    hits = [label == given for _, label, given in rows if "none" not in (label, given)]
    captured = sum(given != "none" for _, _, given in rows)
    wanted = sum(label != "none" for _, label, _ in rows)
    print(
        f"{name:<16} {len(rows):>8}  {len(hits) / captured:>9.2f}  {len(hits) / wanted:>6.2f}"
        f"  {sum(hits) / len(hits):>10.2f}"
    )


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from enrichment.language.pipelines import models_for
    from shards.search_models import embedders_for

    for model in models_for("en"):
        model.download()
    print(f"{'set':<16} messages  precision  recall  right type")
    _score("development", development := judged(SETS["development"]))
    if "--errors" in sys.argv:
        for message, label, given in development:
            if label != given:
                print(f"{label:<17} {given:<17} {message}")
        return
    _score("held out", judged(SETS["held out"]))
    embedders_for("de")[-1].download()
    _score("other languages", judged(SETS["held out"], in_english=False))


if __name__ == "__main__":
    main()
