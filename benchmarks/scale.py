"""A usual campaign beside one ten times its size: python -m benchmarks.scale SAMPLES"""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.scratch import scratch_canonkeep

USUAL = 5_000


def main(samples: Path, every: int) -> None:
    from benchmarks import scale_growth, scale_search, textbook
    from benchmarks.big_campaigns import build, read_corpus

    corpus = read_corpus(samples)
    usual = build(corpus, "Usual", shards=USUAL, entities=USUAL // 10)
    large = build(corpus, "Large", shards=USUAL * 10, entities=USUAL)
    textbook.index_words(large.campaign)
    import_module("config.wsgi")  # from here on, this process is set up as the web server is
    for as_gm in (True, False):
        scale_search.compare(corpus.questions[::every], usual, large, as_gm=as_gm)
    scale_growth.compare_pages(usual, large)
    scale_growth.compare_backups(usual, large)
    scale_growth.compare_writes(corpus, usual, large)
    scale_growth.compare_approval(usual.campaign, USUAL)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask every Nth question")
    arguments = parser.parse_args()
    with scratch_canonkeep():
        main(arguments.samples, arguments.every)
