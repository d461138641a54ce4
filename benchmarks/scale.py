"""A usual campaign beside one ten times its size: python -m benchmarks.scale SAMPLES"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.scratch import p95, scratch_canonkeep, seconds
from benchmarks.search_quality import quality

if TYPE_CHECKING:
    from benchmarks.big_campaigns import Built, Corpus

USUAL = 5_000
QUESTIONS = 200
PAGES = ("campaign", "wiki", "timeline", "graph", "library", "run", "triage", "search")


def compare_search(corpus: "Corpus", usual: "Built", large: "Built", *, as_gm: bool) -> None:
    from assistant.search.finding import find
    from benchmarks import textbook
    from campaigns.viewpoints import viewpoint_named
    from shards.search.engine import search
    from shards.store import NewShard, add_shards

    questions = corpus.questions[:: len(corpus.questions) // QUESTIONS]
    queries = [question["question"] for question in questions]
    small, big = (
        viewpoint_named(built.campaign, "gm" if as_gm else str(built.character_id))
        for built in (usual, large)
    )
    ways: dict[str, Callable[[str], list[int]]] = {
        "usual": lambda query: [hit.shard.pk for hit in find(small, query).hits],
        "large": lambda query: [hit.shard.pk for hit in find(big, query).hits],
        "textbook": lambda query: textbook.search(big, query),
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    found: dict[tuple[str, str], list[str | None]] = {}
    for query in [queries[0], *queries]:
        for name, way in ways.items():
            began = time.perf_counter()
            found[name, query] = [large.section_of.get(pk) for pk in way(query)]
            times[name].append(time.perf_counter() - began)
    slow = {name: p95(each[1:]) for name, each in times.items()}
    ours = quality(questions, lambda query: found["large", query])[0]
    theirs = quality(questions, lambda query: found["textbook", query])[0]

    kept, after_change = [], []
    for query in queries[::8]:
        exact = {hit.shard.pk for hit in search(big, query, candidates=10**6).hits}
        kept.append(len(exact & {hit.shard.pk for hit in search(big, query).hits}) / len(exact))
        add_shards(large.campaign, [NewShard(title="News", text="It rains.", status="approved")])
        after_change.append(seconds(find, big, query))
    print(
        f"Search as {'GM' if as_gm else 'a character'}: p95 {slow['large'] * 1000:.0f} ms,"
        f" {slow['textbook'] / slow['large']:.1f} times faster than the textbook's,"
        f" {slow['large'] / slow['usual']:.1f} times the usual size's\n"
        f"  top five {ours:.3f} against {theirs:.3f};"
        f" {statistics.mean(kept):.3f} of the exact top ten;"
        f" first after a change {p95(after_change) / slow['textbook']:.2f} of the textbook's p95"
    )


def compare_pages(usual: "Built", large: "Built") -> None:
    from django.test import Client
    from django.urls import reverse

    from campaigns.accounts import instance_owner

    client = Client(SERVER_NAME="localhost")
    client.force_login(instance_owner())

    def load(url: str) -> None:
        assert client.get(url, {"q": "dragon"} if "search" in url else {}).status_code == 200, url

    for page in (*PAGES, "entity"):
        urls = [
            reverse(page, args=[b.campaign.pk, *[b.character_id] * (page == "entity")])
            for b in (usual, large)
        ]
        _report(f"Page {page}", [[seconds(load, url) for url in urls] for _ in range(7)])


def compare_writes(corpus: "Corpus", usual: "Built", large: "Built") -> None:
    from benchmarks.big_campaigns import add_book
    from campaigns.jobs.running import claim, execute
    from campaigns.models import Job
    from knowledge.scenes.parts import SceneParts
    from knowledge.scenes.playing import start_scene

    def commit(built: "Built") -> None:
        parts = SceneParts(narrative=corpus.pieces[0], present=[str(built.character_id)])
        start_scene(built.campaign, parts, user=None)
        if job := claim(Job.objects.filter(kind="commit_scenes")):
            execute(job)

    def add(count: int) -> None:
        add_book(usual.campaign, corpus, count, random.Random(count), names=["A"], status="staging")

    _report("Scene commit", [[seconds(commit, b) for b in (usual, large)] for _ in range(5)])
    _report("Importing 500, then 5,000 shards", [[seconds(add, 500), seconds(add, 5_000)]])


def compare_approval(campaign: Any) -> None:
    from django.db import connection, transaction

    from shards.review import approve_shards, restage_shards
    from shards.staging import staging_shards

    ids = list(staging_shards(campaign).values_list("id", flat=True))[:USUAL]

    def bare() -> None:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("UPDATE narrow SET status = status + 1 WHERE id = ANY(%s)", [ids])
            cursor.execute("INSERT INTO log (narrow) SELECT unnest(%s::bigint[])", [ids])

    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE narrow (id bigint PRIMARY KEY, status int DEFAULT 0)")
        cursor.execute("CREATE TABLE log (id bigserial PRIMARY KEY, narrow bigint)")
        cursor.execute("INSERT INTO narrow SELECT unnest(%s::bigint[])", [ids])
    rounds = []
    for _ in range(5):
        rounds.append([seconds(bare), seconds(approve_shards, campaign, ids, gm=None)])
        restage_shards(campaign, ids, gm=None)
    _report(f"Bare SQL, then approving {len(ids):,} shards", rounds)


def _report(what: str, rounds: list[list[float]]) -> None:
    first, second = (statistics.median(column) for column in zip(*rounds, strict=True))
    print(f"{what}: {first * 1000:.0f} ms, {second * 1000:.0f} ms ({second / first:.1f} times)")


def main(samples: Path) -> None:
    from benchmarks import textbook
    from benchmarks.big_campaigns import build, read_corpus

    corpus = read_corpus(samples)
    usual = build(corpus, "Usual", shards=USUAL, entities=USUAL // 10)
    large = build(corpus, "Large", shards=USUAL * 10, entities=USUAL)
    textbook.index_words(large.campaign)
    for as_gm in (True, False):
        compare_search(corpus, usual, large, as_gm=as_gm)
    compare_pages(usual, large)
    compare_writes(corpus, usual, large)
    compare_approval(usual.campaign)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path)
    arguments = parser.parse_args()
    with scratch_canonkeep():
        main(arguments.samples)
