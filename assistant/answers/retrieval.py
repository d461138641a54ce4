"""The passages that a viewpoint has on a question. Answers and prompts hold no others."""

from dataclasses import dataclass
from typing import Any

from assistant.answers.answer import Passage, unmarked
from assistant.search.finding import find
from campaigns.viewpoints import Viewpoint
from shards.models import Shard
from shards.search.engine import Results
from shards.text import plain_text

PASSAGES = 10


@dataclass(frozen=True)
class Retrieved:
    viewpoint: Viewpoint
    question: str
    results: Results
    passages: list[Passage]


def retrieve(
    viewpoint: Viewpoint, question: str, *, limit: int = PASSAGES, filters: Any = None
) -> Retrieved:
    results = find(viewpoint, question, limit=limit, filters=filters)
    # A bare name answers nothing.
    telling = [hit.shard for hit in results.hits if hit.shard.text != hit.shard.title]
    passages = [passage_of(shard, viewpoint) for shard in telling[:PASSAGES]]
    return Retrieved(viewpoint, question, results, passages)


def passage_of(shard: Shard, viewpoint: Viewpoint) -> Passage:
    return Passage(
        shard_id=shard.pk,
        title=shard.title,
        text=shard.text,
        standing=shard.standing,
        source_name=shard.source_name if viewpoint.is_gm else "",
        headings=tuple(shard.content.headings),
        page=shard.content.page if viewpoint.is_gm else None,
        session=shard.session,
        url=shard.get_absolute_url(),
    )


def readable(text: str) -> str:
    """A slice of a shard on one line, without its markup."""
    return " ".join(unmarked(plain_text(text)).split())
