from typing import Any

from django.http import HttpRequest
from pydantic import AliasChoices, Field

from assistant.search.finding import find
from assistant.search.ranking import rank
from campaigns.api.base import Schema, ViewBody, member_access, new_router
from campaigns.viewpoints import Viewpoint
from knowledge.changes.status import dead_named_in
from shards.presenting import ShardOut, shards_out
from shards.search.engine import Hit

router = new_router("Search")


class SearchIn(ViewBody):
    query: str
    max_results: int = Field(
        10, ge=1, le=1000, validation_alias=AliasChoices("max_results", "maxResults")
    )
    filters: dict[str, Any] | None = None
    rerank: bool = Field(False, description="For search. An answer is always reranked.")


class ResultOut(ShardOut):
    score: float
    notices: list[str]


class SearchOut(Schema):
    results: list[ResultOut]


def results_out(hits: list[Hit], viewpoint: Viewpoint) -> list[ResultOut]:
    shards = shards_out([hit.shard for hit in hits], viewpoint)
    deaths = dead_named_in(viewpoint, [hit.shard for hit in hits])
    return [
        ResultOut(**dict(out), score=hit.score, notices=[f"{known} is dead." for known in dead])
        for out, hit, dead in zip(shards, hits, deaths, strict=True)
    ]


@router.post("/{campaign_id}/autorag/search")
def search_canon(request: HttpRequest, campaign_id: str, body: SearchIn) -> SearchOut:
    viewpoint = body.resolve(member_access(request, campaign_id))
    look = rank if body.rerank else find
    found = look(viewpoint, body.query, limit=body.max_results, filters=body.filters)
    return SearchOut(results=results_out(found.hits, viewpoint))
