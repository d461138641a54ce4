"""The names that a reveal would put in front of someone who has not heard of them."""

from collections.abc import Iterable
from dataclasses import dataclass

from rapidfuzz import fuzz

from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import Known, directory_of
from knowledge.models import Fact, FactKind
from knowledge.models.facts import NAMING
from prose.names import name_key
from prose.plain import plain_text
from shards.presenting import datasets_knowing


@dataclass(frozen=True)
class Offer:
    """An alias is never ticked for the GM, because knowing it may join two identities."""

    shard_id: int
    name: str
    entity: Known
    is_alias: bool


def names_offered(
    campaign: Campaign, texts: Iterable[str], *, unless_known_to: Iterable[str] = ()
) -> list[Offer]:
    """Each name as the texts say it: a text that says only an alias does not offer the name."""
    gm = gm_viewpoint(campaign)
    directory = directory_of(gm)
    said: set[tuple[Known, str]] = set()
    for text in map(plain_text, texts):
        said |= {(m.entity, name_key(text[m.start : m.end])) for m in directory.mentions(text)}
    shard_ids = {shard_id for known, _ in said for shard_id in known.shard_ids}
    facts = Fact.objects.canon(gm).filter(kind__in=NAMING, shard__any=shard_ids).in_bulk()
    offers = {}
    for known, words in said:
        names = [facts[shard_id] for shard_id in known.shard_ids if shard_id in facts]
        if fact := max(names, key=lambda f: fuzz.ratio(name_key(f.value), words), default=None):
            offers[fact.pk] = Offer(fact.pk, fact.value, known, fact.kind == FactKind.ALIAS)
    knowing, enough = datasets_knowing(offers, gm), {"world", *unless_known_to}
    unknown = [offer for pk, offer in offers.items() if enough.isdisjoint(knowing[pk])]
    return sorted(unknown, key=lambda offer: (offer.is_alias, name_key(offer.name)))
