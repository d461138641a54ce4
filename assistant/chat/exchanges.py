"""Messages with their replies, as pages and the API show them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from assistant.answers.answer import MARK, Answer, Citation, Part, Shown
from assistant.answers.retrieval import as_passages
from assistant.models import Capture, Message, ReplyCitation
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from shards.models import Shard
from shards.staging import shards_for_review

WITHDRAWN = " (no longer in canon)"


@dataclass(frozen=True)
class Exchange:
    message: Message
    answer: Answer
    captured: list[Shard]

    @property
    def reply(self) -> str:
        """All of the reply as plain text."""
        saved = [f"Saved for your review: “{shard.title}”." for shard in self.captured]
        lines = [self.answer.notice, self.answer.text, *saved, self.message.capture_note]
        return "\n\n".join(filter(None, lines))


def exchanges(campaign: Campaign, messages: Sequence[Message]) -> list[Exchange]:
    viewpoint = gm_viewpoint(campaign)
    cited = list(ReplyCitation.objects.of(campaign).filter(message__in=messages).order_by("number"))
    canon = Shard.objects.canon(viewpoint, history=True).in_bulk([it.shard_id for it in cited])
    passages = {it.shard_id: it for it in as_passages(list(canon.values()), viewpoint)}
    citations: dict[int, dict[int, Citation]] = defaultdict(dict)
    for row in cited:
        if passage := passages.get(row.shard_id):
            citations[row.message_id][row.number] = Citation(passage, row.quote)

    captures = list(Capture.objects.of(campaign).filter(message__in=messages).order_by("id"))
    shards = shards_for_review(campaign).in_bulk([capture.shard_id for capture in captures])
    captured: dict[int, list[Shard]] = defaultdict(list)
    for capture in captures:
        captured[capture.message_id].append(shards[capture.shard_id])
    return [Exchange(it, _answer(it, citations[it.pk]), captured[it.pk]) for it in messages]


def _answer(message: Message, citations: dict[int, Citation]) -> Answer:
    answer = Answer(
        notice=message.notice,
        by_model=message.by_model,
        is_growing=message.state == Message.State.WRITING,
    )
    for part in message.reply_parts:
        text = MARK.sub(
            lambda it: answer.cite(citations[int(it[1])]) if int(it[1]) in citations else WITHDRAWN,
            part["text"],
        )
        shown = Shown(**part["shown"]) if part.get("shown") else None
        answer.parts.append(Part(part["kind"], text, shown))
    return answer
