"""The passages that a viewpoint has on a question. Answers and prompts hold no others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import F, Q

from assistant.answers.answer import Citation, Passage, without_marks
from assistant.answers.sessions import session_asked_since, session_question
from assistant.prep.accounts import accounts_since
from assistant.prep.lines import Line
from assistant.search.finding import find
from campaigns.placeholders import without_placeholders
from campaigns.viewpoints import Viewpoint
from knowledge.changes.status import dead_named_in
from knowledge.directory import directory_of
from knowledge.models import Fact, FactKind
from prose.plain import plain_text
from shards.models import Shard
from shards.search.engine import Hit, Results, checked_query
from shards.search.filters import filter_condition

PASSAGES = 10
MOST_DESCRIPTIONS = 2
ONLY_WHO = re.compile(
    r"(?:(?:who|what)(?:'s|’s| is| are| was| were)|tell me about|describe) (.+)", re.I
)


@dataclass(frozen=True)
class Retrieved:
    viewpoint: Viewpoint
    question: str
    results: Results
    passages: list[Passage]
    # The words that were searched for. None were if a whole session was asked for.
    topic: str
    # The sentences that answer without a model, where they are chosen already.
    quotes: Sequence[tuple[str, Citation]] = ()


def retrieve(
    viewpoint: Viewpoint, question: str, *, limit: int = PASSAGES, filters: Any = None
) -> Retrieved:
    question = checked_query(question)
    if not filters and (since := session_asked_since(question)) is not None:
        lines = [line for account in accounts_since(viewpoint, since) for line in account.lines]
        return retold(viewpoint, question, lines, limit=limit)
    session = session_question(viewpoint, question)
    topic, where = (session.topic, session.where) if session else (question, Q())
    if topic:
        results: Results = find(viewpoint, topic, limit=limit, filters=filters, where=where)
    else:
        shards = Shard.objects.canon(viewpoint).filter(where, filter_condition(filters, viewpoint))
        # Backwards by source: a wrap-up is written last, and says most in the fewest words.
        in_order = shards.order_by(F("source").desc(nulls_last=True), "position", "id")
        results = Results([Hit(shard, score=1) for shard in in_order[:limit]])
    described = [] if session else _descriptions_asked_for(viewpoint, question, filters)
    if described:
        top = max((hit.score for hit in results.hits), default=0) + 1
        others = [hit for hit in results.hits if hit.shard not in described]
        results = replace(results, hits=[*(Hit(it, top) for it in described), *others][:limit])
    # A bare name answers nothing.
    telling = [hit.shard for hit in results.hits if hit.shard.text != hit.shard.title]
    passages = as_passages(telling[:PASSAGES], viewpoint)
    passages[: len(described)] = [replace(it, describes=True) for it in passages[: len(described)]]
    return Retrieved(viewpoint, question, results, passages, topic)


def _descriptions_asked_for(viewpoint: Viewpoint, question: str, filters: Any) -> list[Shard]:
    """A description seldom repeats its entity's name, so every relationship would outrank it."""
    asked = ONLY_WHO.match(question)
    named = directory_of(viewpoint).named(asked[1].strip(" .?")) if asked else []
    if not named:
        return []
    members = [member for known in named for member in known.member_ids]
    facts = Fact.objects.canon(viewpoint).filter(kind=FactKind.DESCRIPTION, entity__any=members)
    shards = Shard.objects.canon(viewpoint).filter(filter_condition(filters, viewpoint))
    described = shards.filter(id__any=list(facts.values_list("pk", flat=True)))
    return list(described.order_by("id")[:MOST_DESCRIPTIONS])


def retold(
    viewpoint: Viewpoint, question: str, lines: Sequence[Line], *, limit: int = PASSAGES
) -> Retrieved:
    """For a question that these lines of the viewpoint's canon answer, in their order."""
    shards = list(dict.fromkeys(line.shard for line in lines))
    whole = dict(zip(shards, as_passages(shards, viewpoint), strict=True))
    quotes = [(line.text, Citation(whole[line.shard], line.quote)) for line in lines]
    passages = [replace(it.passage, text=it.quote) for _, it in quotes]
    results = Results([Hit(shard, score=1) for shard in shards[:limit]])
    return Retrieved(viewpoint, question, results, passages, "", quotes)


def as_passages(shards: Sequence[Shard], viewpoint: Viewpoint) -> list[Passage]:
    deaths = dead_named_in(viewpoint, shards)
    return [
        replace(_passage(shard, viewpoint), dead=tuple(known.names for known in dead))
        for shard, dead in zip(shards, deaths, strict=True)
    ]


def _passage(shard: Shard, viewpoint: Viewpoint) -> Passage:
    return Passage(
        shard_id=shard.pk,
        title=shard.title,
        text=without_placeholders(shard.text),
        standing=shard.standing,
        source_name=shard.source_name if viewpoint.is_gm else "",
        headings=tuple(shard.content.headings),
        page=shard.content.page if viewpoint.is_gm else None,
        session=shard.session,
        url=shard.get_absolute_url(),
    )


def readable(text: str) -> str:
    """A slice of a shard on one line, without its markup."""
    return " ".join(without_marks(plain_text(text)).split())
