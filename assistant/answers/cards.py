"""A page in a nutshell, for "Who is X?" and a bare name: who they are, their status, and where."""

import re
from difflib import get_close_matches

from assistant.answers.answer import Card
from assistant.answers.filler import is_bare_label, is_field, is_filler, is_statistics
from assistant.prep.accounts import IS_RECAP, happenings
from assistant.search.excerpts import Excerpt, excerpts_of
from assistant.search.pages import pages_of
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Known, directory_of
from knowledge.models import EntityKind, FactKind
from knowledge.models.facts import LIVING
from knowledge.wiki.article import Article, article_of
from knowledge.wiki.mentions import latest_mention
from prose.names import name_key
from prose.words import is_word
from shards.models import Shard, ShardRole

ONLY_WHO = re.compile(
    r"(?:(?:who|what)(?:['’]?s| is| are| was| were)|describe"
    r"|(?:(?:tell|remind) (?:me|us)|what do (?:we|i|you) know) about"
    r"|wer ist|qui est|¿?qui[eé]n es|quem é|chi è|wie is|kto to|кто так(?:ой|ая)) (.+)",
    re.I,
)
_AFTERTHOUGHT = re.compile(r",? (?:again|exactly|anyway|please)$", re.I)
_EPITHET = re.compile(r", .*| \(.*| [-–—] .*|(?<=\w) the .*")
OPENING_PASSAGES = 4
# How like a name a misspelling of it must be.
MISSPELT = 0.85
NEVER_SEEN = (EntityKind.LOCATION, EntityKind.FACTION)


def name_asked_about(question: str) -> str:
    """The X of "Who is X?", or else the whole question, which may be a bare name."""
    asked = ONLY_WHO.match(question.strip())
    return _AFTERTHOUGHT.sub("", (asked[1] if asked else question).strip(" .?!？¿"))


def entity_named(viewpoint: Viewpoint, name: str) -> Known | None:
    """By a name or an alias, or by a part of one that fits only one person."""
    directory, words = directory_of(viewpoint), set(name_key(name).split())
    found = directory.named(name) or [
        known
        for known in directory
        if words and known.kind in LIVING and any(words < set(key.split()) for key in known.keys)
    ]
    return found[0] if len(found) == 1 else None


def card_named(viewpoint: Viewpoint, name: str) -> tuple[Card, list[Shard]] | None:
    """The card of an entity or of a note, and the shards that say who or what it is."""
    if card := _card_spelt(viewpoint, name):
        return card
    if not name.isalpha() or is_word(name):
        return None
    keys = {key for known in directory_of(viewpoint) for key in known.keys}
    keys |= {name_key(it) for names in pages_of(viewpoint).names.values() for it in names}
    words = {word for key in keys for word in key.split()}
    meant = get_close_matches(name_key(name), words, n=2, cutoff=MISSPELT)
    return _card_spelt(viewpoint, meant[0]) if len(meant) == 1 else None


def _card_spelt(viewpoint: Viewpoint, name: str) -> tuple[Card, list[Shard]] | None:
    if known := entity_named(viewpoint, name):
        return card_of(viewpoint, known)
    key, pages = name_key(name), pages_of(viewpoint)
    sources = [pk for pk, names in pages.names.items() if key in map(name_key, names)]
    if not sources:  # "Vorak" for "Vorak, the Rageblight", unless there are two.
        short = [pk for pk, it in pages.names.items() if name_key(_EPITHET.sub("", it[0])) == key]
        sources = short if len(short) == 1 else []
    if not (opening := _opening(viewpoint, sources)):
        return None
    name, *aliases = pages.names_of(opening[0])
    return Card(name, opening[0].get_absolute_url(), aliases=tuple(aliases)), opening


def card_of(viewpoint: Viewpoint, known: Known) -> tuple[Card, list[Shard]]:
    article = article_of(viewpoint, known)
    card = Card(
        known.name,
        known.get_absolute_url(),
        kind="" if known.kind == EntityKind.OTHER else known.kind,
        aliases=known.aliases,
        image_url=next((entry.image_url for entry in article.portraits), ""),
        details=_details(viewpoint, article),
    )
    notes = [pk for pk, subject in pages_of(viewpoint).subjects.items() if subject == known.id]
    described = [entry.shard for entry in article.of_kind(FactKind.DESCRIPTION)]
    return card, [*described, *_opening(viewpoint, notes)]


def introduction(viewpoint: Viewpoint, shards: list[Shard]) -> Excerpt | None:
    """Their first prose, or else their first field. Statistics introduce nobody."""
    cut = (excerpt for each in excerpts_of(viewpoint, shards) for excerpt in each)
    telling = [it for it in cut if not (is_filler(it) or is_statistics(it))]
    return min(telling, key=lambda it: is_field(it) or is_bare_label(it), default=None)


def _opening(viewpoint: Viewpoint, source_ids: list[int]) -> list[Shard]:
    if not source_ids:
        return []
    passages = Shard.objects.canon(viewpoint).filter(source__any=source_ids)
    in_order = passages.exclude(role=ShardRole.FACT).order_by("secret", "source", "position", "id")
    return list(in_order[:OPENING_PASSAGES])


def _details(viewpoint: Viewpoint, article: Article) -> tuple[tuple[str, str], ...]:
    places = [
        entry
        for entry in article.relationships
        if entry.fact.type and entry.fact.type.name == "located_at"
        if not (entry.turned or entry.fact.ended)
    ]
    places.sort(key=lambda entry: (entry.shard.moment or -1, entry.fact.pk), reverse=True)
    latest = [it for it in places if it.shard.moment == places[0].shard.moment]
    played = happenings(viewpoint).exclude(IS_RECAP)
    seen = latest_mention(viewpoint, article.entity, played)
    logged = played.filter(id__any=[entry.shard.pk for entry in article.log]).order_by("moment")
    sessions = [shard.session or 0 for shard in (seen, logged.last()) if shard]
    is_seen = article.entity.kind not in NEVER_SEEN
    details = {
        "Status": article.status,
        "Where": ", ".join(str(entry.other) for entry in latest),
        "Last seen": f"session {max(sessions)}" if sessions and is_seen else "",
    }
    return tuple((label, value) for label, value in details.items() if value)
