"""The usual hybrid search: ts_rank over an OR query, an exact cosine scan, and rank fusion.

It gets the same rows in a table of its own, with a GIN index, and a flag in place of the gate.
"""

from django.db import connection

from campaigns.models import Campaign
from shards.vectors import current_embedder

_SEARCH = """
    WITH query AS (
        SELECT replace(plainto_tsquery('english', %(query)s)::text, '&', '|')::tsquery AS words
    ), by_words AS (
        SELECT id, row_number() OVER (ORDER BY ts_rank(document, words) DESC) AS rank
        FROM textbook, query WHERE document @@ words AND (placed OR %(gm)s) ORDER BY 2 LIMIT 100
    ), by_meaning AS (
        SELECT id, row_number() OVER (ORDER BY distance) AS rank FROM (
            SELECT id, embedding <=> %(vector)s::halfvec AS distance
            FROM textbook WHERE placed OR %(gm)s ORDER BY 2 LIMIT 100
        ) AS nearest
    )
    SELECT id FROM (SELECT * FROM by_words UNION ALL SELECT * FROM by_meaning) AS ranks
    GROUP BY id ORDER BY sum(1.0 / (60 + rank)) DESC LIMIT 10
"""


def copy_rows(campaign: Campaign) -> None:
    """Each shard gets one vector: the mean of its windows."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            CREATE TABLE textbook AS
            SELECT shard_id AS id, to_tsvector('english', title || ' ' || text) AS document,
                   (SELECT avg(embedding) FROM shards_vector v
                    WHERE v.shard_id = t.shard_id) AS embedding,
                   EXISTS (SELECT FROM shards_placement p
                           WHERE p.shard_id = t.shard_id AND NOT innate) AS placed
            FROM shards_shardtext t WHERE campaign_id = %s
            """,
            [campaign.pk],
        )
        cursor.execute("CREATE INDEX ON textbook USING gin (document)")
        cursor.execute("VACUUM ANALYZE textbook")


def search(query: str, *, as_gm: bool) -> list[int]:
    vector = str(current_embedder().embed([query])[0].tolist())
    with connection.cursor() as cursor:
        cursor.execute(_SEARCH, {"query": query, "vector": vector, "gm": as_gm})
        return [pk for (pk,) in cursor.fetchall()]
