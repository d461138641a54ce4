"""Answers against searches at 50,000 shards: python -m benchmarks.scale_answers SAMPLES"""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.scale import USUAL
from benchmarks.scratch import p95, scratch_canonkeep, seconds


def main(samples: Path, every: int, shards: int) -> None:
    from assistant.answers.asking import final_answer
    from assistant.answers.retrieval import retrieve
    from assistant.search.finding import find
    from benchmarks.big_campaigns import build, read_corpus
    from campaigns.viewpoints import Viewpoint, viewpoint_named
    from shards.search_models import reranker_for

    def answer(viewpoint: Viewpoint, question: str) -> None:
        final_answer(retrieve(viewpoint, question))

    corpus = read_corpus(samples)
    large = build(corpus, "Large", shards=shards, entities=shards // 10)
    reranker_for("en").download()
    import_module("config.wsgi")  # from here on, this process is set up as the web server is
    questions = [it["question"] for it in corpus.questions[::every]]
    for label, name in {"GM": "gm", "a character": str(large.character_id)}.items():
        viewpoint = viewpoint_named(large.campaign, name)
        answer(viewpoint, questions[0])
        pairs = [(seconds(find, viewpoint, it), seconds(answer, viewpoint, it)) for it in questions]
        search_time, answer_time = map(p95, zip(*pairs, strict=True))
        print(
            f"As {label}, {len(questions)} questions: p95 of a search {search_time * 1000:.0f} ms,"
            f" of an answer {answer_time * 1000:.0f} ms, {answer_time / search_time:.1f} times that"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--every", type=int, default=10, help="ask every Nth question")
    parser.add_argument("--shards", type=int, default=USUAL * 10)
    arguments = parser.parse_args()
    with scratch_canonkeep():
        main(arguments.samples, arguments.every, arguments.shards)
