from django.http import HttpRequest

from assistant.tools.knowledge import Detail, QueryResults, ToolName, search_knowledge
from campaigns.api.base import Id, Schema, ViewBody, member_access, new_router
from campaigns.viewpoints import Viewpoint
from shards.presenting import ShardOut, shards_out

router = new_router("Search")


class KnowledgeSearchIn(ViewBody):
    tool: ToolName
    character_id: Id | None = None
    queries: list[str]
    detail: Detail | None = None


class QueryOut(Schema):
    query: str
    results: list[ShardOut]


class KnowledgeOut(Schema):
    answers: list[QueryOut]


def query_out(found: QueryResults, viewpoint: Viewpoint) -> QueryOut:
    results = shards_out(found.shards, viewpoint)
    for result in results if viewpoint.is_gm else ():
        result.metadata.secret = int(result.id) in found.secret_ids
    return QueryOut(query=found.query, results=results)


@router.post("/{campaign_id}/knowledge/search")
def search_with_tool(
    request: HttpRequest, campaign_id: str, body: KnowledgeSearchIn
) -> KnowledgeOut:
    viewpoint = body.resolve(member_access(request, campaign_id))
    answers = search_knowledge(
        viewpoint,
        body.tool,
        body.queries,
        detail=body.detail or "detailed",
        character_id=body.character_id,
    )
    return KnowledgeOut(answers=[query_out(found, viewpoint) for found in answers])
