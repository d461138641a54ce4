"""Scores answers with no model on FairytaleQA: python -m benchmarks.answers SAMPLES

Every other story is canon, so the questions on the remaining ones ask about the same sort of
things (kings, giants, youngest sons) and yet have no answer in it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from benchmarks.scratch import new_campaign, scratch_canonkeep
from benchmarks.search_quality import read_fairytales

ABSENT = Path(__file__).parent / "data" / "absent_questions.txt"


def score(samples: Path, half: int, every: int) -> None:
    from assistant.answers.answer import Answer
    from assistant.answers.quoting import quoted_answer
    from assistant.answers.retrieval import retrieve
    from campaigns.jobs.worker import run_jobs
    from campaigns.viewpoints import gm_viewpoint
    from prose.stems import stems
    from shards.store import NewShard, add_shards

    sections, questions = read_fairytales(samples)
    questions = questions[::every]
    stories = sorted({section["story"] for section in sections})[half::2]
    sections = [section for section in sections if section["story"] in stories]
    campaign = new_campaign("Benchmark")
    drafts = [NewShard(title="", text=section["text"], status="approved") for section in sections]
    shards = add_shards(campaign, drafts)
    names = {shard.pk: section["id"] for shard, section in zip(shards, sections, strict=True)}
    run_jobs(campaign)

    def answered(asked: Sequence[str]) -> list[Answer]:
        return [quoted_answer(retrieve(gm_viewpoint(campaign), question)) for question in asked]

    inside = [it for it in questions if it["sections"][0] in names.values()]
    outside = [it["question"] for it in questions if it not in inside]
    pairs = list(zip(inside, answered([it["question"] for it in inside]), strict=True))
    shares = {
        "answerable: gets quotes": [bool(answer.citations) for _, answer in pairs],
        "  from the right section": [
            any(names.get(cited.passage.shard_id) in it["sections"] for cited in answer.citations)
            for it, answer in pairs
        ],
        "  with half the answer's words": [
            2 * len(stems(it["answer"]) & stems(answer.text)) >= len(stems(it["answer"]))
            for it, answer in pairs
        ],
        "other stories: gets nothing": [not answer.citations for answer in answered(outside)],
        "absent things: gets nothing": [
            not answer.citations for answer in answered(ABSENT.read_text().splitlines())
        ],
    }
    print(f"Half {half + 1}: answers average {fmean(len(a.text) for _, a in pairs):.0f} characters")
    for label, outcomes in shares.items():
        print(f"  {label:32}{fmean(outcomes):.2f} of {len(outcomes)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask each Nth question")
    arguments = parser.parse_args()
    with scratch_canonkeep():
        # The thresholds were chosen on the first half alone.
        score(arguments.samples, 0, arguments.every)
        score(arguments.samples, 1, arguments.every)
