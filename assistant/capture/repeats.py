"""Telling whether the campaign already has a statement, in any status."""

import re
from itertools import pairwise

from django.db.models import Q
from rapidfuzz.distance import LCSseq

from campaigns.limits import QUERY_CHARACTERS
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from prose.plain import plain_text
from prose.sameness import cut_hash
from prose.sentences import sentences
from prose.wording import ENDING, UNSPACED, negates
from shards.models import Origin, Shard, Status
from shards.search.engine import search
from shards.staging import shards_for_review

# Words that frame a statement without being part of it.
FRAME = re.compile(
    r"\b(?:(?:in|at|for) (?:my|our|this|the) (?:campaign )?(?:world|games?|campaign|setting|table)"
    r"|house rule|i want|i'm planning|i've decided|a|an|the|that|is|are|do|does|of|by|with|and)\b"
)
IN_ORDER = 0.8


def earlier_shard(campaign: Campaign, text: str) -> Shard | None:
    """A shard that says this already: a capture, a passage with these words, or nearby canon."""
    likely = shards_for_review(campaign).filter(
        Q(origin=Origin.CONVERSATION)
        | Q(content__cut_hash=cut_hash(text))
        # A file's passage may have been rejected for any of its other sentences.
        | Q(~Q(status=Status.REJECTED), content__text__icontains=text.rstrip(".!"))
    )
    found = search(gm_viewpoint(campaign), text[:QUERY_CHARACTERS], limit=5, meaning_weight=0)
    for shard in (*(hit.shard for hit in found.hits), *likely):
        if shard.content.cut_hash == cut_hash(text) or repeats(text, plain_text(shard.text)):
            return shard
    return None


def repeats(new: str, old: str) -> bool:
    """Whether `old` has all the words of `new`, much in their order, and with the same "not".

    It errs towards "no": a repeat costs the GM a key, but a lost correction costs them canon.
    """
    words = _words(new)
    if not words or not set(words) <= set(_words(old)):
        return False
    own = sentences(old)
    parts = [old] if len(sentences(new)) > 2 else [*own, *map(" ".join, pairwise(own))]
    return any(
        set(words) <= set(held := _words(part))
        and negates(part) == negates(new)
        and LCSseq.similarity(words, held) >= IN_ORDER * len(words)
        for part in parts
    )


def _words(text: str) -> list[str]:
    bare = FRAME.sub(" ", text.casefold().replace("’", "'"))
    spaced = UNSPACED.sub(lambda run: f" {' '.join(run[0])} ", bare)
    return [ENDING.sub("", word) for word in re.findall(r"[^\W_]+|[+-](?=\d)", spaced)]
