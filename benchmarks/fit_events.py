"""Fit the heads that tell which sentences of play matter, and where a run-on line's sentences end.

    python -m benchmarks.fit_events write-ups/unlabelled.jsonl FOLDER...

`data/events_that_matter.jsonl` holds model-labelled offsets into those write-ups, and into the play
logs that are looked for in the folders: see docs/figures.md. It prints how the first head does on
texts that it was not fitted on, a fifth at a time.
"""

import json
import os
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import django
import numpy as np

from ai.heads import fit_classifier, fit_score

LABELS = Path(__file__).with_name("data") / "events_that_matter.jsonl"
JOTTED = LABELS.with_name("jotted_events.toml")
WORTH = {"major": 1.0, "minor": 0.5}
# They are few, and nearer than any write-up to what most GMs have.
JOTTED_WEIGHT = 4
PENALTY = 4.0
FOLDS = 5
RUN_ON_WORDS = 25_000


def labelled_rows(text: str, labels: dict[str, Any]) -> Iterator[tuple[np.ndarray, float]]:
    from enrichment.cast import Cast
    from enrichment.language.importance import features
    from enrichment.lines import lines_of
    from enrichment.text.packing import pack
    from enrichment.text.sentences import PassageText, sentences_of

    worth = {text[start:end]: WORTH[key] for key in WORTH for start, end in labels[key]}
    sentences = sentences_of([PassageText(0, text)])
    cast = Cast([], sentences)
    # Of a log that has a summary, the rest is its prep.
    played = [it for it in sentences if "Summary" in it.section] or sentences
    for batch in pack(sentences, played):
        for line in lines_of(batch, cast, "en"):
            if line.is_played:
                yield features(line.reading, cast.mention_counts), worth.get(line.sentence.raw, 0)


def jotted_rows() -> Iterator[tuple[np.ndarray, float]]:
    """Model-written lines of hurried notes, since no write-up has table talk in it."""
    from enrichment.cast import Cast
    from enrichment.findings import Named
    from enrichment.language.importance import features
    from enrichment.language.reading import read

    table = tomllib.loads(JOTTED.read_text())
    cast = Cast(Named(name, kind) for kind, names in table.pop("names").items() for name in names)
    for key, lines in table.items():
        for line in lines.strip().splitlines():
            (reading,) = read([line], cast.mentions)
            yield features(reading, {}), WORTH.get(key, 0)


def fit_importance(texts: dict[str, str]) -> None:
    from enrichment.language.importance import HEAD_FILE

    labelled = [json.loads(line) for line in LABELS.read_text().splitlines()]
    if absent := [it["text"] for it in labelled if it["text"] not in texts]:
        sys.exit(f"These labelled texts were not found: {', '.join(absent)}")
    rows = [
        (number, *row)
        for number, labels in enumerate(labelled)
        for row in labelled_rows(texts[labels["text"]], labels)
    ]
    rows += [
        (len(labelled) + number, *row) for number, row in enumerate(jotted_rows())
    ] * JOTTED_WEIGHT
    numbers, features, worth = map(np.array, zip(*rows, strict=True))
    fit_score(features, worth, penalty=PENALTY).save(HEAD_FILE)
    is_real = numbers < len(labelled)
    scores = np.zeros(len(rows))
    for fold in range(FOLDS):
        held = numbers % FOLDS == fold
        head = fit_score(features[~held], worth[~held], penalty=PENALTY)
        scores[held] = head.scores(features[held])[:, 0]
    scores, worth = scores[is_real], worth[is_real]
    print(f"{len(worth)} sentences of {len(labelled)} texts, {(worth == 1).sum()} of them major")
    for least in (0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.7):
        taken = worth[scores >= least]
        print(
            f"From {least}: {len(taken) / len(worth):.2f} of the sentences, "
            f"{(taken == 1).sum() / (worth == 1).sum():.2f} of the major events, "
            f"{(taken > 0).mean():.2f} major or minor"
        )


def fit_run_ons(write_ups: list[str]) -> None:
    """On paragraphs from which the capitals and the full stops were taken away."""
    from enrichment.cast import Cast
    from enrichment.language.grammar.tidying import parsed
    from enrichment.language.run_ons import HEAD_FILE, gap_features
    from enrichment.text.sentences import PassageText, sentences_of

    rows, labels = [], []
    for text in sorted(write_ups, key=len):
        sentences = sentences_of([PassageText(0, text)])
        cast = Cast([], sentences)
        for first in range(0, len(sentences) if len(labels) < RUN_ON_WORDS else 0, 4):
            line, starts, names = "", set(), []
            for sentence in sentences[first : first + 4]:
                starts.add(at := len(line))
                found = cast.mentions(sentence.text)
                names += [(at + start, at + end, named) for start, end, named in found]
                line += re.sub(r"[.!]+$", "", sentence.text).lower() + " "
            (words,) = parsed([line.strip()], [names], "en")
            rows.append(gap_features(words)[1:])
            labels += ["end" if word.start in starts else "within" for word in words[1:]]
    # Most gaps are plainly within a sentence, so half of those will do.
    kept = [n for n, label in enumerate(labels) if label == "end" or n % 2]
    features = np.concatenate(rows)[kept]
    fit_classifier(features, [labels[n] for n in kept], penalty=1).save(HEAD_FILE)


def main(write_ups: str, *folders: str) -> None:
    from enrichment.language.pipelines import models_for

    for model in models_for("en"):
        model.download()
    episodes = map(json.loads, Path(write_ups).read_text().splitlines())
    texts = {it["episode"]: it["text"] for it in episodes}
    fit_run_ons(list(texts.values()))
    logs = {path.name: path.read_text() for it in folders for path in Path(it).rglob("*.md")}
    fit_importance(texts | logs)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    main(*sys.argv[1:])
