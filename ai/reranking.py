"""How well a text answers a question, judged by a small model that reads the two together."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from ai.local import LocalModel

# Shared by all who ask at once, so that a crowd cannot start more work than there are cores.
_cores = ThreadPoolExecutor(min(os.cpu_count() or 1, 4), thread_name_prefix="reranking")


class Reranker(LocalModel):
    """A cross-encoder."""

    what = "reranking model"

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, which does not depend on the others. Never downloads anything."""
        return list(_cores.map(partial(self._score, question), texts))

    def _score(self, question: str, text: str) -> float:
        logits = self.run(question, text)
        if logits.size != 1:
            raise self.unavailable(f"{self.name} is not a cross-encoder: it gives no single score.")
        return logits.item()
