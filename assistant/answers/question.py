"""A question as the words that an answer should have, the rarer ones weighing more."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count

from assistant.answers.retrieval import Retrieved
from assistant.search.matching import is_written_as_a_name
from knowledge.directory import directory_of
from shards.models import Posting
from shards.search.keywords import query_words
from shards.search.readable import readable_by
from shards.search.terms import WORD, analyse
from shards.search_models import current_embedder

# Words for asking, which the answer has no reason to repeat.
ASKING = re.compile(
    r"tell|knows?|known|describe|remind|remember|recall|explain|summari[sz]e|canon|happen(?:s|ed)?"
    r"|names?|named|called|many|much|kind|please|anything|everything|exactly|would|could|list"
    r"|.*[\u3041-\u309f].*|[何誰]",
    re.I,
)


@dataclass(frozen=True)
class _Word:
    terms: frozenset[str]
    weight: float
    is_unknown_name: bool


class Question:
    def __init__(self, retrieved: Retrieved, texts: Iterable[str]) -> None:
        """`texts` are all that `share_in` will be asked about: they are stemmed in one query."""
        viewpoint, asked = retrieved.viewpoint, retrieved.topic
        language = viewpoint.campaign.language
        typed = query_words(asked, language)
        typed = [word for word in typed if not ASKING.fullmatch(word.typed)] or typed
        for word in typed:
            if word.typed in retrieved.results.corrections:
                word.terms = [retrieved.results.corrections[word.typed]]
        for mention in directory_of(viewpoint).mentions(asked):
            # Whoever is asked about may be written of under any of their names.
            named = query_words(" ".join(mention.entity.names), language)
            for word in typed:
                if word.typed in asked[mention.start : mention.end]:
                    word.terms += [term for other in named for term in other.terms]
        postings = Posting.objects.canon(viewpoint).filter(
            term__in=[term for word in typed for term in word.terms]
        )
        shards_with = dict(postings.values_list("term").annotate(Count("shard")))
        shard_count = len(readable_by(viewpoint, current_embedder(language).name))
        self._words = []
        for word in typed:
            count = max(shards_with.get(term, 0) for term in word.terms)
            self._words.append(
                _Word(
                    frozenset(word.terms),
                    weight=math.log(1 + (shard_count + 1) / (count + 1)),
                    is_unknown_name=not count and is_written_as_a_name(word.typed, asked, language),
                )
            )
        self._analysed = analyse((word for text in texts for word in WORD.findall(text)), language)

    @property
    def names_a_stranger(self) -> bool:
        """Whether it asks about someone or somewhere that the viewpoint has never heard of."""
        return any(word.is_unknown_name for word in self._words)

    def share_in(self, *texts: str) -> float:
        """How much of the question's weight these texts hold, from 0 to 1."""
        words = (word for text in texts for word in WORD.findall(text))
        held = {term for word in words for term in self._analysed[word].terms}
        found = sum(word.weight for word in self._words if word.terms & held)
        return found / (sum(word.weight for word in self._words) or 1)
