"""Whether the keyword index and the vectors say what the shards do."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from django.db.models import Count, OuterRef, Subquery
from django.db.models.functions import Coalesce

from campaigns.canon_lock import changing_canon
from campaigns.jobs.queue import enqueue
from campaigns.models import Campaign
from campaigns.wording import counted
from config.doctor.findings import Finding, Verdict
from shards.models import Posting, ShardText, Sketch, Term, Vector
from shards.reindexing import BATCH_SHARDS, reindex
from shards.search.postings import MOST_COUNT, count_terms
from shards.vectors import current_embedder, embed_shards, forget_vectors, unembedded


def check_keywords(campaign: Campaign) -> Iterator[Finding]:
    spellings = set(Term.objects.filter(campaign=campaign).values_list("text", flat=True))
    contents = ShardText.unfiltered.filter(campaign=campaign).select_related("shard")
    ids = list(contents.values_list("shard", flat=True))
    wrong = 0
    for at in range(0, len(ids), BATCH_SHARDS):
        batch = list(contents.filter(shard__any=ids[at : at + BATCH_SHARDS]))
        stored = _stored_terms([content.shard_id for content in batch])
        for content, terms in zip(batch, count_terms(batch, campaign.language), strict=True):
            wrong += (
                stored[content.shard_id] != {t: min(n, MOST_COUNT) for t, n in terms.items()}
                or content.shard.length != terms.total()
                or not spellings.issuperset(terms)
            )
    if wrong:
        text = f"The keyword index is wrong for {counted(wrong, 'shard')}."
        repair = partial(enqueue, reindex, campaign, key="doctor", vectors=False)
        yield Finding("index", Verdict.PROBLEM, text, repair)


def check_vectors(campaign: Campaign) -> Iterator[Finding]:
    windows = Vector.unfiltered.filter(shard=OuterRef("shard")).values("shard")
    stored = Coalesce(Subquery(windows.annotate(count=Count("*")).values("count")), 0)
    sketches = Sketch.unfiltered.filter(campaign=campaign)
    damaged = list(sketches.exclude(windows=stored).values_list("shard", flat=True))

    def embed_again() -> None:
        with changing_canon(campaign):
            forget_vectors(damaged)
            enqueue(embed_shards, campaign)

    missing = unembedded(campaign).exclude(id__any=damaged).count() + len(damaged)
    if missing:
        verdict = (
            Verdict.PROBLEM if current_embedder(campaign.language).is_ready() else Verdict.NOTE
        )
        text = f"Vectors are missing for {counted(missing, 'shard')}."
        yield Finding("index", verdict, text, embed_again)


def _stored_terms(shard_ids: list[int]) -> dict[int, dict[str, int]]:
    stored: dict[int, dict[str, int]] = defaultdict(dict)
    postings = Posting.unfiltered.filter(shard__any=shard_ids)
    for shard_id, term, count in postings.values_list("shard", "term", "count"):
        stored[shard_id][term] = count
    return stored
