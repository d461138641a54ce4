"""The three search tools as a model calls them, with a budget of queries for one generation."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from pydantic import BaseModel, Field

from ai.fitting import count_tokens, split_to_fit
from ai.tools import Tool
from assistant.tools.knowledge import MOST_QUERIES, Detail, QueryResults, ToolName, search_knowledge
from campaigns.limits import QUERY_CHARACTERS
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of
from shards.models import Shard

SPENT = f"This tool's {MOST_QUERIES} queries are used up. Go on with what you have."
SHORTEST_EXCERPT_TOKENS = 60
TITLES_KEPT = 5

_DESCRIPTIONS: dict[ToolName, str] = {
    "world": "Search the world: places, lore, items, events. Secret results are the GM's alone.",
    "main_character": "Search what the party or hero has seen, done and learnt.",
    "character": "Search one character's own memories, feelings and state.",
}


class Queries(BaseModel):
    queries: list[str]
    detail: Detail = "brief"


class CharacterQueries(Queries):
    character: str = Field(description="The character's name.")


@dataclass(frozen=True)
class SearchMade:
    tool: str
    character: str
    query: str
    found: list[str]


class KnowledgeTools:
    """Make one for each generation. One call's results take at most `tokens`."""

    def __init__(self, viewpoint: Viewpoint, *, tokens: int) -> None:
        self._viewpoint, self._tokens = viewpoint, tokens
        self._used: Counter[str] = Counter()
        self._made: list[SearchMade] = []

    @property
    def tools(self) -> list[Tool]:
        return [
            Tool(
                f"search_{name}",
                description,
                CharacterQueries if name == "character" else Queries,
                partial(self._call, name),
            )
            for name, description in _DESCRIPTIONS.items()
        ]

    @property
    def searches(self) -> list[dict[str, Any]]:
        return [asdict(search) for search in self._made]

    def look_up(self, tool: ToolName, query: str) -> list[dict[str, Any]]:
        """A search on the model's behalf and outside its budget, as some models call no tools."""
        (found,) = search_knowledge(self._viewpoint, tool, [query[:QUERY_CHARACTERS]])
        return self._report(tool, "", found, self._tokens)

    def _call(self, tool: ToolName, asked: Queries) -> str | dict[str, Any]:
        queries = [query[:QUERY_CHARACTERS] for query in asked.queries if query.strip()]
        allowed = queries[: MOST_QUERIES - self._used[tool]]
        if not allowed:
            return SPENT if queries else "Give at least one query."
        self._used[tool] += len(allowed)
        name, character_id = "", None
        if isinstance(asked, CharacterQueries):
            named = directory_of(self._viewpoint).named(asked.character)
            if not named:
                return "There is no character of that name."
            name, character_id = named[0].name, named[0].id
        answers = search_knowledge(
            self._viewpoint, tool, allowed, detail=asked.detail, character_id=character_id
        )
        room = self._tokens // len(answers)
        results = [
            {"query": found.query, "results": self._report(tool, name, found, room)}
            for found in answers
        ]
        return {"answers": results} | ({"note": SPENT} if len(allowed) < len(queries) else {})

    def _report(
        self, tool: str, character: str, found: QueryResults, tokens: int
    ) -> list[dict[str, Any]]:
        results = excerpts(found.shards, tokens, secret_ids=found.secret_ids)
        titles = list(dict.fromkeys(result["title"] for result in results))
        self._made.append(SearchMade(tool, character, found.query, titles[:TITLES_KEPT]))
        return results


def excerpts(
    shards: Sequence[Shard], tokens: int, *, secret_ids: frozenset[int] = frozenset()
) -> list[dict[str, Any]]:
    """The first shards that fit, each cut to its share. A bare name tells a model nothing."""
    telling = [shard for shard in dict.fromkeys(shards) if shard.text != shard.title]
    chosen: list[dict[str, Any]] = []
    for at, shard in enumerate(telling):
        share = max((tokens - count_tokens(chosen)) // (len(telling) - at), SHORTEST_EXCERPT_TOKENS)
        text = next(iter(split_to_fit(shard.text, share)), "").strip()
        entry: dict[str, Any] = {"title": shard.title, "standing": shard.standing, "text": text}
        if shard.pk in secret_ids:
            entry["secret"] = True
        if count_tokens([*chosen, entry]) <= tokens:
            chosen.append(entry)
    return chosen
