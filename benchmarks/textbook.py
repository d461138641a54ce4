"""The usual hybrid search: ts_rank over an OR query, an exact cosine scan, and rank fusion.

It reads the same vectors through the same gate, and has a GIN-indexed tsvector for each shard.
"""

from django.db import connection

from campaigns.models import Campaign
from campaigns.viewpoints import Viewpoint
from shards.models import Shard
from shards.vectors import current_embedder

_SEARCH = """
    WITH canon (id) AS MATERIALIZED ({gate}), query AS (
        SELECT replace(plainto_tsquery('english', %s)::text, '&', '|')::tsquery AS words
    ), by_words AS (
        SELECT id, row_number() OVER (ORDER BY ts_rank(document, words) DESC) AS rank
        FROM textbook JOIN canon USING (id), query WHERE document @@ words ORDER BY 2 LIMIT 100
    ), by_meaning AS (
        SELECT id, row_number() OVER (ORDER BY distance) AS rank FROM (
            SELECT canon.id, min(embedding <=> %s::halfvec) AS distance
            FROM shards_vector JOIN canon ON canon.id = shard_id GROUP BY 1 ORDER BY 2 LIMIT 100
        ) AS nearest
    )
    SELECT id FROM (SELECT * FROM by_words UNION ALL SELECT * FROM by_meaning) AS ranks
    GROUP BY id ORDER BY sum(1.0 / (60 + rank)) DESC LIMIT 10
"""


def index_words(campaign: Campaign) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE TABLE textbook AS"
            " SELECT shard_id AS id, to_tsvector('english', title || ' ' || text) AS document"
            " FROM shards_shardtext WHERE campaign_id = %s",
            [campaign.pk],
        )
        cursor.execute("CREATE INDEX ON textbook USING gin (document)")
        cursor.execute("VACUUM ANALYZE textbook")


def search(viewpoint: Viewpoint, query: str) -> list[int]:
    gate, params = Shard.objects.canon(viewpoint).values("id").query.sql_with_params()
    vector = str(current_embedder().embed([query])[0].tolist())
    with connection.cursor() as cursor:
        cursor.execute(_SEARCH.format(gate=gate), [*params, query, vector])
        return [pk for (pk,) in cursor.fetchall()]
