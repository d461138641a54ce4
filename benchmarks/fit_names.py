"""Fit the heads that tell names from other words, and say what each one names.

    python -m benchmarks.fit_names SAMPLES RPG_EAST

RPG_EAST is a checkout of `zmdominguez/rpg-east`. The labels, in `data/names.jsonl`, are
model-labelled offsets into those notes, `vault-heist/` and `write-ups/unlabelled.jsonl`. Run it
again after changing `enrichment/language/evidence.py` or `senses/meaning.toml`.

It prints how each head does on names that it was not fitted on, a fifth of them at a time.
"""

import json
import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import django
import numpy as np

from ai.heads import fit_classifier
from prose.names import loose_key
from prose.wikilinks import as_shown

LABELS = Path(__file__).parent / "data" / "names.jsonl"
PENALTIES = {"capitalised": 2.0, "lower_case": 2.0, "kind": 2.0}
FOLDS = 5
# Or the party, who are in every session, would outweigh everyone else.
MOST_OF_A_NAME = 3


class Example(NamedTuple):
    key: str
    label: str
    features: np.ndarray


def labelled_texts(samples: Path, east: Path) -> Iterator[tuple[str, dict[str, str]]]:
    """Each text without its links, and the label of each name in it, by its key."""
    lines = (samples / "write-ups" / "unlabelled.jsonl").read_text().splitlines()
    episodes = {it["episode"]: it["text"] for it in map(json.loads, lines)}
    vaults = {"vault-heist": samples / "vault-heist", "rpg-east": east}
    for row in map(json.loads, LABELS.read_text().splitlines()):
        vault, _, path = row["text"].partition("/")
        text = as_shown((vaults[vault] / path).read_text()) if path else episodes[vault]
        yield text, {loose_key(text[start:end]): label for start, end, label in row["names"]}


def examples_in(text: str, labels: dict[str, str]) -> Iterator[tuple[str, Example]]:
    from enrichment.language import evidence, judging
    from enrichment.language.candidates import gather
    from enrichment.language.pipelines import parse
    from enrichment.text.sentences import PassageText, sentences_of

    sentences = sentences_of([PassageText(0, text)])
    sentences = [it for it in sentences if not it.heading and not it.text.startswith("|")]
    found = gather(sentences, parse([it.text for it in sentences]), [], lambda _: False)
    small_words, names = judging.small_words_in(sentences), []
    for candidate in filter(judging.is_worth_judging, found):
        key = loose_key(candidate.name)
        # In lower case a name's bounds are hard to tell, and a part of one is not wrong.
        is_part = text.islower() and any({*key.split()} & {*it.split()} for it in labels)
        label = labels.get(key, "unsure" if is_part else "none")
        if label != "unsure":
            features = evidence.name_evidence(candidate, small_words)
            answer = "none" if label == "none" else judging.NAME
            yield judging.casing_of(candidate), Example(key, answer, features)
            names += [candidate] if label != "none" and not text.islower() else []
    for name, places in zip(names, judging.places_of(names), strict=True):
        key = loose_key(name.name)
        yield "kind", Example(key, labels[key], evidence.kind_evidence(name, places))


def gather_examples(samples: Path, east: Path) -> dict[str, list[Example]]:
    examples: dict[str, list[Example]] = defaultdict(list)
    seen: Counter[tuple[str, str]] = Counter()
    for text, labels in labelled_texts(samples, east):
        for version in (text, text.lower()):
            for name, example in examples_in(version, labels):
                seen[name, example.key] += 1
                if seen[name, example.key] <= MOST_OF_A_NAME:
                    examples[name].append(example)
    return examples


def report(name: str, examples: list[Example]) -> None:
    from enrichment.language.judging import LEAST_CHANCE, NAME

    features = np.array([it.features for it in examples])
    labels = np.array([it.label for it in examples])
    folds = np.array([crc32(it.key.encode()) % FOLDS for it in examples])
    answers = labels.copy()
    for held in (folds == fold for fold in range(FOLDS)):
        head = fit_classifier(features[~held], labels[~held].tolist(), penalty=PENALTIES[name])
        chances = head.chances(features[held])
        if name == "kind":
            answers[held] = np.array(head.labels)[chances.argmax(axis=1)]
        else:
            is_name = chances[:, head.labels.index(NAME)] >= LEAST_CHANCE[name]
            answers[held] = np.where(is_name, NAME, "none")
    for label in sorted(set(labels) - {"none"}):
        right, there = ((answers == label) & (labels == label)).sum(), (labels == label).sum()
        precision = right / max(1, (answers == label).sum())
        print(f"{name}, {label}: {there}, found {right / there:.2f}, precision {precision:.2f}")
    print(f"{name}: {len(labels)} examples, {(answers == labels).mean():.2f} right")


def main(samples: Path, east: Path) -> None:
    from enrichment.language.pipelines import models_for
    from enrichment.language.senses import FOLDER

    for model in models_for("en"):
        model.download()
    for name, examples in gather_examples(samples, east).items():
        features, labels = np.array([it.features for it in examples]), [it.label for it in examples]
        head = fit_classifier(features, labels, penalty=PENALTIES[name])
        head.save(FOLDER / f"names_{name}.npz")
        report(name, examples)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    main(*map(Path, sys.argv[1:]))
