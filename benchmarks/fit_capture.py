"""Fits the heads that read a GM's chat: `python -m benchmarks.fit_capture [english]`.

The examples are model-written and model-labelled. One with `{}` is a frame: it is filled with
plain statements, so that the heads learn that the frame, not its content, says how it is meant.
"""

import csv
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import django
import numpy as np

from ai.embeddings import LocalEmbedder
from ai.heads import fit_classifier
from assistant.capture.acts import STATING
from assistant.capture.features import bare, of_grammar, of_wording
from assistant.capture.verdicts import HEADS, MULTILINGUAL_MODEL

EXAMPLES = Path(__file__).parent / "data" / "capture_examples.tsv"
FILLINGS = 4
PENALTY = 0.05


def examples() -> Iterator[tuple[str, str, str]]:
    """Each one's text, act and topic."""
    with EXAMPLES.open(encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    plain = [
        it for it in rows if it["act"] == "inferred" or it["act"] + it["topic"] == "impliedplot"
    ]
    for row in rows:
        if "{}" not in row["sentence"]:
            yield bare(row["sentence"]), row["act"], row["topic"]
            continue
        for filling in random.Random(row["sentence"]).sample(plain, FILLINGS):
            text = bare(filling["sentence"])
            if text.startswith(("The ", "A ", "There ")) and not row["sentence"].startswith("{}"):
                text = text[0].lower() + text[1:]
            topic = filling["topic"] if row["act"] in STATING else ""
            yield bare(row["sentence"].format(text)), row["act"], topic


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    from django.conf import settings

    from enrichment.language.pipelines import meaning_model, models_for, parse

    texts, acts, topics = zip(*examples(), strict=True)
    has_topic = [at for at, topic in enumerate(topics) if topic]
    models = {"english": meaning_model()}
    if "english" not in sys.argv:
        models["multilingual"] = LocalEmbedder(
            MULTILINGUAL_MODEL, settings.CANONKEEP_CACHE / "models"
        )
    for needed in (*models_for("en"), *models.values()):
        needed.download()
    for family, model in models.items():
        wording = np.array([of_wording(text, model) for text in texts])
        lessons = {
            f"acts-{family}": (wording, acts),
            f"topics-{family}": (wording[has_topic], [topics[at] for at in has_topic]),
        }
        if family == "english":
            grammar = np.array([of_grammar(each, model) for each in parse(texts)])
            lessons["acts-parsed"] = (np.hstack([wording, grammar]), acts)
        for name, (features, labels) in lessons.items():
            fit_classifier(features, labels, penalty=PENALTY).save(HEADS / f"{name}.npz")
            print(f"{name}: {len(labels):,} examples", flush=True)


if __name__ == "__main__":
    main()
