"""Builds campaigns of any size from the samples' text. Import it inside `scratch_canonkeep`.

Embedding 50,000 passages would take an hour, so each is two real 60-word pieces, and has their two
vectors. Every text is embedded once, and kept in the cache folder for later runs.
"""

import hashlib
import random
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings
from django.db import connection

from benchmarks.scratch import new_campaign
from benchmarks.search_quality import read_fairytales
from campaigns.models import Campaign, Job, Source, SourceKind
from campaigns.moments import end_of
from knowledge.editing.actions import edit_shard
from knowledge.entities import NewEntity, create_entities
from knowledge.facts import NewFact, add_facts
from knowledge.relationships import NewRelationship, relate_all
from prose.plain import plain_text
from shards.cutting.files import read_passages
from shards.models import Shard, ShardText, Upload
from shards.placements import datasets_named, reveal_shards
from shards.sources import create_source
from shards.store import NewShard, add_shards
from shards.vectors import WINDOW_WORDS, current_embedder, store_vectors, unembedded, windows

BATCH = 2_500
SYLLABLES = ["ka", "mor", "el", "thi", "dra", "vos", "un", "bry", "sel", "or", "wen", "jax", "ith"]


@dataclass
class Corpus:
    pieces: list[str]
    vectors: np.ndarray
    sections: list[dict[str, str]]
    section_vectors: list[np.ndarray]
    questions: list[dict[str, str]]


@dataclass
class Built:
    campaign: Campaign
    character_id: int
    section_of: dict[int, str]  # by shard id


def read_corpus(samples: Path) -> Corpus:
    files = [*sorted(samples.glob("pdf/*.pdf")), *sorted(samples.glob("transcripts/*.txt"))]
    english = [path for path in files if "black-hack" not in path.name]
    passages = [p for path in english for p in read_passages(path, path.name)[1]]
    words = " ".join(plain_text(passage.text) for passage in passages).split()
    pieces = [" ".join(words[at : at + WINDOW_WORDS]) for at in range(0, len(words), WINDOW_WORDS)]
    sections, questions = read_fairytales(samples)
    runs = [windows(ShardText(title="", text=section["text"])) for section in sections]
    return Corpus(pieces, _embedded(pieces), sections, _embedded_runs(runs), questions)


def _embedded_runs(runs: list[list[str]]) -> list[np.ndarray]:
    vectors = _embedded([run for each in runs for run in each])
    return np.split(vectors, np.cumsum([len(each) for each in runs])[:-1])


def _embedded(texts: list[str]) -> np.ndarray:
    embedder = current_embedder()
    key = hashlib.sha256("\n".join([embedder.name, *texts]).encode()).hexdigest()[:16]
    path = settings.CANONKEEP_CACHE / f"benchmark-{key}.npy"
    if not path.exists():
        embedder.download()
        np.save(path, embedder.embed(texts))
    return np.load(path)


def build(corpus: Corpus, name: str, *, shards: int, entities: int) -> Built:
    """Half of the shards are known to the party, the fairy tales among them."""
    campaign, chance = new_campaign(name), random.Random(shards)
    names = _names(entities, chance)
    entity_ids = _add_entities(campaign, corpus, names, chance)
    for number in range(1, entities // 25 + 1):
        text = " ".join(chance.sample(names, 5))
        create_source(
            campaign, kind="session_wrap_up", title="Wrap-up", text=text, session=number, user=None
        )
    drafts = [NewShard(title="", text=s["text"], status="approved") for s in corpus.sections]
    tales = _add(campaign, drafts, corpus.section_vectors)
    while (missing := shards - Shard.unfiltered.filter(campaign=campaign).count()) > 0:
        add_book(campaign, corpus, min(missing, BATCH), chance, names=names)
    embed_the_rest(campaign, corpus)
    ids = Shard.unfiltered.filter(campaign=campaign).order_by("id").values_list("id", flat=True)
    reveal_shards(campaign, {*list(ids)[::2], *tales}, datasets_named(campaign, ["world"]))
    settle()
    section_of = {pk: section["id"] for pk, section in zip(tales, corpus.sections, strict=True)}
    return Built(campaign, entity_ids[0], section_of)


def add_book(
    campaign: Campaign,
    corpus: Corpus,
    count: int,
    chance: random.Random,
    *,
    names: list[str],
    status: str = "approved",
) -> list[int]:
    title = f"Book {chance.random():.6f}"
    source = Source.objects.create(campaign=campaign, kind=SourceKind.RESOURCE, title=title)
    Upload.objects.create(campaign=campaign, source=source, file_name=title, state="ready")
    pairs = [chance.sample(range(len(corpus.pieces)), 2) for _ in range(count)]
    drafts = [
        NewShard(
            title=chance.choice(names),
            text=f"{corpus.pieces[first]} {chance.choice(names)} {corpus.pieces[second]}",
            status=status,
            role="passage",
            source=source,
            position=position,
            headings=[f"Chapter {position // 100}"],
        )
        for position, (first, second) in enumerate(pairs)
    ]
    return _add(campaign, drafts, [corpus.vectors[pair] for pair in pairs])


def add_news(built: Built) -> None:
    add_shards(built.campaign, [NewShard(title="News", text="It rains.", status="approved")])


def _edit_news(built: Built) -> None:
    news = ShardText.unfiltered.filter(campaign=built.campaign, title="News").latest("pk")
    edit_shard(built.campaign, news.pk, gm=None, text=f"{news.text} And it pours.")


def _reveal_news(built: Built) -> None:
    news = ShardText.unfiltered.filter(campaign=built.campaign, title="News").latest("pk")
    reveal_shards(built.campaign, [news.pk], datasets_named(built.campaign, ["world"]))


def _add_known_name(built: Built) -> None:
    [name] = _names(1, random.Random(Shard.unfiltered.latest("pk").pk))
    create_entities(built.campaign, [NewEntity(name=name, kind="character")])
    newest = Shard.unfiltered.latest("pk")
    reveal_shards(built.campaign, [newest.pk], datasets_named(built.campaign, ["world"]))


CHANGES = {
    "new shard": add_news,
    "edit": _edit_news,
    "reveal": _reveal_news,
    "new name": _add_known_name,
}


def embed_the_rest(campaign: Campaign, corpus: Corpus) -> None:
    """A description is one piece. Other facts are short enough to be embedded as they are."""
    of_piece = dict(zip(corpus.pieces, corpus.vectors[:, None], strict=True))
    contents = ShardText.unfiltered.filter(shard__in=unembedded(campaign)).order_by("pk")
    by_shard = {
        content.pk: of_piece[content.text] for content in contents if content.text in of_piece
    }
    cut = {content.pk: windows(content) for content in contents if content.pk not in by_shard}
    by_shard |= zip(cut, _embedded_runs(list(cut.values())), strict=True)
    store_vectors(campaign, current_embedder().name, by_shard)


def settle() -> None:
    """As an install is once its background work is done, but for the mirror's files."""
    Job.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _add(campaign: Campaign, drafts: list[NewShard], vectors: list[np.ndarray]) -> list[int]:
    ids = [shard.pk for shard in add_shards(campaign, drafts)]
    store_vectors(campaign, current_embedder().name, dict(zip(ids, vectors, strict=True)))
    return ids


def _names(count: int, chance: random.Random) -> list[str]:
    names: set[str] = set()
    while len(names) < count:
        names.add(" ".join("".join(chance.sample(SYLLABLES, 3)).title() for _ in range(2)))
    return sorted(names)


def _add_entities(
    campaign: Campaign, corpus: Corpus, names: list[str], chance: random.Random
) -> list[int]:
    """Each has a name, a description, a log entry and a relationship."""
    kinds = ["character", "character", "location", "item", "faction"]
    drafts = [
        NewEntity(name=name, kind=kinds[n % 5], description=chance.choice(corpus.pieces))
        for n, name in enumerate(names)
    ]
    ids = [entity.pk for entity in create_entities(campaign, drafts)]
    log = [
        NewFact(entity_id=pk, kind="log_entry", value="Met the party.", moment=end_of(1 + n // 25))
        for n, pk in enumerate(ids)
    ]
    add_facts(campaign, log)
    relate_all(
        campaign, [NewRelationship(pk, "knows", ids[n // 3]) for n, pk in enumerate(ids) if n]
    )
    return ids
