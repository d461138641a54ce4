"""Writing the keyword index. A shard is indexed when it is created, whatever its status."""

from collections import Counter
from collections.abc import Sequence

from django.db import connection

from campaigns.models import Campaign
from prose.addresses import with_links_unwrapped, without_addresses_of_files, words_of_title
from prose.plain import plain_text
from prose.wikilinks import as_shown, wikilinks
from shards.models import Posting, ShardText
from shards.search.terms import LINKED, WORD, analyse, could_be_name

MOST_COUNT = 32_767


def indexed_text(content: ShardText) -> str:
    """The title counts twice, and only the nearest heading above it counts at all."""
    above = [heading for heading in content.headings if heading != content.title][-1:]
    title, text = words_of_title(content.title), as_shown(with_links_unwrapped(content.text))
    return "\n".join([*above, title, title, plain_text(without_addresses_of_files(text))])


def count_terms(contents: Sequence[ShardText], language: str) -> list[Counter[str]]:
    """A term that stands only in a link's address is marked, and counts for nothing in a length."""
    words_of = [Counter(WORD.findall(indexed_text(content))) for content in contents]
    linked_by = [_words_of_addresses(content) for content in contents]
    analysed = analyse(set().union(*words_of, *linked_by), language)
    terms_of = {
        word: found.terms if not found.is_stop or could_be_name(word) else ()
        for word, found in analysed.items()
    }
    counted = []
    for words, linked in zip(words_of, linked_by, strict=True):
        terms: Counter[str] = Counter()
        for word, times in words.items():
            for term in terms_of[word]:
                terms[term] = terms.get(term, 0) + times
        for term in {term for word in linked for term in terms_of[word]} - terms.keys():
            terms[LINKED + term] = 0
        counted.append(terms)
    return counted


def _words_of_addresses(content: ShardText) -> set[str]:
    links = wikilinks(f"{content.title}\n\n{with_links_unwrapped(content.text)}")
    return {word for link in links for word in WORD.findall(link.name)}


def write_postings(campaign: Campaign, terms_by_shard: dict[int, Counter[str]]) -> None:
    # No term holds a character that needs escaping. Sorted rows insert faster.
    rows = sorted(
        f"{campaign.pk}\t{term}\t{shard_id}\t{min(count, MOST_COUNT)}\n"
        for shard_id, terms in terms_by_shard.items()
        for term, count in terms.items()
    )
    with connection.cursor() as cursor, connection.wrap_database_errors:
        with cursor.copy(
            "COPY shards_posting (campaign_id, term, shard_id, count) FROM STDIN"
        ) as to:
            to.write("".join(rows))
        cursor.execute(
            """
            INSERT INTO shards_term (campaign_id, text)
            SELECT %(campaign)s, term FROM unnest(%(terms)s::text[]) AS term
            WHERE (SELECT 1 FROM shards_term
                   WHERE campaign_id = %(campaign)s AND text = term LIMIT 1) IS NULL
            """,
            {"campaign": campaign.pk, "terms": list(set().union(*terms_by_shard.values()))},
        )


def rewrite_postings(campaign: Campaign, contents: Sequence[ShardText]) -> None:
    counted = count_terms(contents, campaign.language)
    ids = [content.shard_id for content in contents]
    Posting.unfiltered.filter(shard__any=ids).delete()
    write_postings(campaign, dict(zip(ids, counted, strict=True)))
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE shards_shard SET length = new.length"
            " FROM unnest(%s::bigint[], %s::int[]) AS new(id, length)"
            " WHERE shards_shard.id = new.id AND shards_shard.length <> new.length",
            [ids, [terms.total() for terms in counted]],
        )
