"""What the campaign already has of a statement: the same words, or something like them."""

import re
from collections.abc import Iterator

from django.db.models import Q

from campaigns.limits import QUERY_CHARACTERS
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from enrichment.repeats import Neighbour, nearest
from knowledge.models import Fact, FactKind
from knowledge.models.facts import NAMING
from prose.plain import plain_text
from prose.sameness import same_words, says_all_of
from prose.sentences import sentences
from shards.models import Shard, ShardRole, Status
from shards.search.engine import search
from shards.staging import shards_for_review

TELLING_WORDS = 3
NEAREST_IN_CANON = 10
LATEST_OUTSIDE_CANON = 200
_NO_STATEMENTS = (*NAMING, FactKind.IDENTITY, FactKind.PORTRAIT)


def earlier_shard(campaign: Campaign, text: str) -> Shard | None:
    """The shard that has these very words: in canon, or else waiting, or else rejected."""
    longest = sorted(re.findall(r"[^\W_]+", plain_text(text)), key=len)[-TELLING_WORDS:]
    has_them = Q(*(Q(content__text__icontains=word) for word in longest or [text]))
    others = shards_for_review(campaign).filter(has_them)
    in_canon = Shard.objects.canon(gm_viewpoint(campaign)).filter(has_them)
    for shard in (*in_canon, *others.filter(status=Status.STAGING)):
        if says_all_of(shard.text, text):
            return shard
    # A passage may have been rejected for any of its other sentences.
    rejected = others.filter(status=Status.REJECTED)
    return next((shard for shard in rejected if same_words(shard.text, text)), None)


def neighbour_of(campaign: Campaign, text: str, *, before: int | None = None) -> Neighbour | None:
    """The sentence most like it, of canon or of the statements proposed `before` that shard."""
    statements = shards_for_review(campaign).filter(role=ShardRole.STATEMENT)
    outside = statements.exclude(status=Status.APPROVED).filter(Q(id__lt=before) if before else Q())
    proposed = outside.order_by("-id")[:LATEST_OUTSIDE_CANON]
    shards = [*_near_in_canon(campaign, text), *proposed]
    return nearest(text, (it for shard in shards for it in _sentences_of(shard)))


def neighbour_of_shard(shard: Shard) -> Neighbour | None:
    if shard.status != Status.STAGING or shard.role != ShardRole.STATEMENT:
        return None
    return neighbour_of(shard.campaign, shard.text, before=shard.pk)


def _near_in_canon(campaign: Campaign, text: str) -> list[Shard]:
    gm = gm_viewpoint(campaign)
    hits = search(gm, text[:QUERY_CHARACTERS], limit=NEAREST_IN_CANON, meaning_weight=0).hits
    facts = Fact.objects.canon(gm, among=[hit.shard.pk for hit in hits])
    names = set(facts.filter(kind__in=_NO_STATEMENTS).values_list("pk", flat=True))
    return [hit.shard for hit in hits if hit.shard.pk not in names]


def _sentences_of(shard: Shard) -> Iterator[Neighbour]:
    origin = shard.title if shard.role == ShardRole.FACT else shard.source_name or shard.title
    for sentence in sentences(shard.text):
        yield Neighbour(sentence, shard.status, shard.pk, origin)
