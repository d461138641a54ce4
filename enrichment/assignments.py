"""One sub-agent's share of one run."""

import uuid
from collections.abc import Sequence

from ai.chat import ChatModel
from campaigns.models import Standing
from enrichment.agents import SUB_AGENTS
from enrichment.agents.base import Tally
from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.findings import Finding
from enrichment.proposing import record_findings
from enrichment.roster import Roster, known_types
from enrichment.text.packing import Batch, is_terse, pack, sentences_in
from enrichment.text.sentences import Sentence
from enrichment.unread import SourceText, canon_passages, mark_seen


class Assignment:
    def __init__(
        self, text: SourceText, agent: str, run_id: uuid.UUID, chapter: str | None = None
    ) -> None:
        self._source, self._agent, self._run_id = text.source, agent, run_id
        unread, roster = text.unread(agent, chapter), Roster(text.source.campaign)
        self.batches = pack(text.sentences, unread)
        self.tally = Tally()
        self._unread = {sentence.position for sentence in unread}
        self._terse = is_terse(unread)
        self._cast = Cast(roster.cast_members(), text.sentences)
        self._types = known_types(roster.book.types)

    def is_canon(self, batch: Batch) -> bool:
        """Whether it still is: a book takes long enough for the GM to withdraw it."""
        passages = self._passages_now(batch)
        return all(sentence.passage_id in passages for sentence in sentences_in(batch))

    def find(self, batch: Batch, model: ChatModel | None) -> list[Finding]:
        happened = self._source.standing == Standing.HAPPENED
        briefing = Briefing(batch, self._cast, self._types, happened, self._terse)
        return SUB_AGENTS[self._agent].find(briefing, model, self.tally)

    def store(self, batch: Batch, findings: Sequence[Finding], *, by_model: bool) -> None:
        """What was edited during the call stays unread, and is sent again as it now stands."""
        if not (passages := self._passages_now(batch)):
            return

        def stands(sentence: Sentence) -> bool:
            return sentence.raw in passages.get(sentence.passage_id, "")

        kept = [finding for finding in findings if stands(finding.sentence)]
        record_findings(self._source, kept, self._cast, run=self._run_id, by_model=by_model)
        read = [it for it in sentences_in(batch) if it.position in self._unread and stands(it)]
        mark_seen(self._source, self._agent, read, by_model=by_model)

    def _passages_now(self, batch: Batch) -> dict[int, str]:
        ids = {sentence.passage_id for sentence in sentences_in(batch)}
        passages = canon_passages(self._source.campaign).filter(id__any=ids)
        return dict(passages.values_list("id", "content__text"))
