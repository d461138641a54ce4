"""Links names through shards, and opens the wiki's pages on a large campaign."""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

from benchmarks.scratch import new_campaign, scratch_canonkeep, seconds

SYLLABLES = [
    first + second for first in "bdfgklmnprstvz" for second in ("a", "el", "i", "or", "un")
]
WORDS = "the tide rose over a wall and we will hope that nobody saw her boat leave at dusk".split()  # noqa: SIM905


def made_up(entities: int, shards: int) -> tuple[list[str], list[str]]:
    """Names of two words, and texts of 120 words with six names. The first name is in them all."""
    chance = random.Random(1)

    def word() -> str:
        return "".join(chance.choices(SYLLABLES, k=3)).capitalize()

    def sentence(name: str) -> str:
        return f"{name} {' '.join(chance.choices(WORDS, k=18))}."

    names = list(dict.fromkeys(f"{word()} {word()}" for _ in range(entities)))
    texts = [" ".join(map(sentence, [names[0], *chance.sample(names, 5)])) for _ in range(shards)]
    return names, texts


def cpu_seconds(action: Callable[[], Any]) -> float:
    began = time.process_time()
    action()
    return time.process_time() - began


def time_linking(entities: int, shards: int) -> None:
    from campaigns.markdown import render_markdown
    from knowledge.directory import Directory, Known
    from knowledge.linking import NameLinker

    names, texts = made_up(entities, shards)
    linker = NameLinker(
        Directory([Known(at, 1, name, "other", (), (at,), ()) for at, name in enumerate(names, 1)])
    )
    pages: list[str] = []
    bare = cpu_seconds(lambda: [render_markdown(text) for text in texts])
    linked = cpu_seconds(lambda: pages.extend(render_markdown(text, linker) for text in texts))
    links = sum(page.count("<a ") for page in pages)
    print(f"{len(names):,} names through {shards:,} shards: {links:,} of {6 * shards:,} links")
    print(f"  {linked:.1f} s of CPU, {linked / bare:.1f} times the same Markdown without links")


def time_pages(entities: int, shards: int) -> None:
    from django.db import connection
    from django.test import Client
    from django.urls import reverse

    from campaigns.accounts import instance_owner
    from campaigns.canon_lock import bump_revision
    from knowledge.entities import NewEntity, create_entities
    from knowledge.relationships import NewRelationship, relate_all
    from shards.store import NewShard, add_shards

    campaign, (names, texts) = new_campaign("Wiki"), made_up(entities, shards)
    drafts = [NewEntity(name=name, kind="character", description="A rower.") for name in names]
    ids = [entity.pk for entity in create_entities(campaign, drafts)]
    relate_all(
        campaign, [NewRelationship(pk, "knows", ids[at // 9]) for at, pk in enumerate(ids[1:])]
    )
    add_shards(campaign, [NewShard(title="Log", text=text, status="approved") for text in texts])
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    client = Client(headers={"Host": "localhost"})
    client.force_login(instance_owner())

    def visit(name: str, *args: int) -> None:
        assert client.get(reverse(name, args=[campaign.pk, *args])).status_code == 200

    print(f"{len(ids):,} entities, {shards:,} passages. Median ms, then just after a change:")
    pages: dict[str, tuple[Any, ...]] = {
        "settings, for scale": ("settings",),
        "an entity in every passage": ("entity", ids[0]),
        "an ordinary entity": ("entity", ids[-1]),
        "hover card": ("entity-card", ids[1]),
        **{name: (name,) for name in ("wiki", "duplicates", "timeline", "graph")},
    }
    for label, page in pages.items():
        visit(*page)
        warm = statistics.median(seconds(visit, *page) for _ in range(5))
        bump_revision(campaign)
        print(f"  {label:28}{warm * 1000:7.0f}{seconds(visit, *page) * 1000:7.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, default=5_000)
    parser.add_argument("--shards", type=int, default=50_000)
    arguments = parser.parse_args()
    with scratch_canonkeep():
        time_linking(2_000, 5_000)
        time_pages(arguments.entities, arguments.shards)
