"""Scores search on FairytaleQA: python -m benchmarks.search_quality SAMPLES

Every section is one shard of one campaign, with no title, so that only its text can find it.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.scratch import new_campaign, scratch_canonkeep


def read_fairytales(samples: Path) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The sections and the questions."""
    folder = samples / "fairytales" if (samples / "fairytales").is_dir() else samples
    sections, questions = (
        [json.loads(line) for line in (folder / name).read_text().splitlines()]
        for name in ("sections.jsonl", "questions.jsonl")
    )
    return sections, questions


def tales_as_markdown(sections: Sequence[dict[str, Any]]) -> str:
    return "".join(f"# {section['id']}\n\n{section['text']}\n\n" for section in sections)


def quality(
    questions: Sequence[dict[str, Any]], ranked: Callable[[str], Sequence[str | None]]
) -> tuple[float, float]:
    """The share with a right section in the top five, and MRR@10."""
    ranks = []
    for question in questions:
        right = [s in question["sections"] for s in ranked(question["question"])[:10]]
        ranks += [right.index(True) + 1] if any(right) else []
    return sum(r <= 5 for r in ranks) / len(questions), sum(1 / r for r in ranks) / len(questions)


def main(samples: Path) -> None:
    from assistant.search.ranking import rank
    from campaigns.jobs.worker import run_jobs
    from campaigns.viewpoints import gm_viewpoint
    from shards.search.engine import MEANING_WEIGHT, search
    from shards.store import NewShard, add_shards

    sections, questions = read_fairytales(samples)
    campaign = new_campaign("Benchmark")
    drafts = [NewShard(title="", text=section["text"], status="approved") for section in sections]
    shards = add_shards(campaign, drafts)
    names = {shard.pk: section["id"] for shard, section in zip(shards, sections, strict=True)}
    run_jobs(campaign)

    print(f"{len(sections)} sections, {len(questions):,} questions\n{'':14}top 5  MRR@10")
    for label, weight in {"Hybrid": MEANING_WEIGHT, "BM25 alone": 0, "Vectors alone": 1}.items():

        def ranked(query: str, weight: float = weight) -> list[str | None]:
            hits = search(gm_viewpoint(campaign), query, meaning_weight=weight).hits
            return [names.get(hit.shard.pk) for hit in hits]

        print("{:14}{:.3f}  {:.3f}".format(label, *quality(questions, ranked)))

    def reranked(query: str) -> list[str | None]:
        return [names.get(hit.shard.pk) for hit in rank(gm_viewpoint(campaign), query).hits]

    # The reranking's constants were chosen on some of the odd lines, so it is scored on the even.
    held_out = questions[1::2]
    print(f"Even lines, {len(held_out)} questions")
    for label, way in {
        "Hybrid": partial(ranked, weight=MEANING_WEIGHT),
        "Reranked": reranked,
    }.items():
        print("{:14}{:.3f}  {:.3f}".format(label, *quality(held_out, way)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    arguments = parser.parse_args()
    with scratch_canonkeep():
        main(arguments.samples)
