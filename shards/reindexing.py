"""Rebuilding the index, which holds nothing that the shards do not."""

from campaigns.canon_lock import changing_canon
from campaigns.jobs.lanes import Lane
from campaigns.jobs.queue import enqueue, job
from campaigns.jobs.running import Run
from shards.models import ShardText, Term
from shards.resources import tidy_tables
from shards.search.postings import rewrite_postings
from shards.vectors import embed_shards, forget_vectors

BATCH_SHARDS = 500


@job("Rebuilding the search index", lane=Lane.FILES)
def reindex(run: Run, *, vectors: bool) -> None:
    """A batch at a time, so that search and writing go on meanwhile."""
    contents = ShardText.unfiltered.filter(campaign=run.campaign)
    ids = list(contents.values_list("shard", flat=True))
    Term.objects.filter(campaign=run.campaign).delete()
    for at in range(0, len(ids), BATCH_SHARDS):
        run.progress(at, len(ids))
        batch = ids[at : at + BATCH_SHARDS]
        with run.writing(), changing_canon(run.campaign):
            rewrite_postings(run.campaign, list(contents.filter(shard__any=batch)))
            if vectors:
                forget_vectors(batch)
    with run.finishing():
        enqueue(embed_shards, run.campaign)
        enqueue(tidy_tables, run.campaign)
