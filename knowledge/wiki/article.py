"""All that a viewpoint knows of one entity, in the order of a wiki article."""

import datetime
from dataclasses import dataclass

from campaigns.viewpoints import Viewpoint
from knowledge.directory import Known, directory_of
from knowledge.models import Entity, FactKind
from knowledge.models.facts import NAMING
from knowledge.wiki.entries import Entry, entries_of, facts_about, shared_log_of
from prose.plain import plain_text
from prose.sameness import squeezed
from prose.wikilinks import wikilinks_in
from shards.models import Shard, ShardRole

MOST_NOTE_PASSAGES = 80


@dataclass
class Article:
    entity: Known
    entries: list[Entry]
    fact_ids: list[int]  # with the copies that are not shown

    def of_kind(self, *kinds: str) -> list[Entry]:
        """In the order of the kinds, and the entity's own before those merged into it."""
        return sorted(
            (entry for entry in self.entries if entry.kind in kinds),
            key=lambda entry: (kinds.index(entry.kind), entry.fact.entity_id != self.entity.id),
        )

    @property
    def names(self) -> list[Entry]:
        return self.of_kind(*NAMING)

    @property
    def descriptions(self) -> list[Entry]:
        return self.of_kind(FactKind.DESCRIPTION, FactKind.SECRET)

    @property
    def portraits(self) -> list[Entry]:
        return self.of_kind(FactKind.PORTRAIT)

    @property
    def infobox(self) -> list[Entry]:
        return self.of_kind(FactKind.PORTRAIT, FactKind.STATUS, FactKind.FIELD)

    @property
    def status(self) -> str:
        return entry.fact.value if (entry := self.status_entry) else ""

    @property
    def status_entry(self) -> Entry | None:
        """After a merge there can be several, and the one of the latest session holds."""
        statuses = sorted(
            self.of_kind(FactKind.STATUS), key=lambda e: (e.shard.moment or -1, e.fact.pk)
        )
        return statuses[-1] if statuses else None

    @property
    def states(self) -> list[Entry]:
        return self.of_kind(FactKind.STATE, FactKind.PRIVATE_STATE)

    @property
    def merges(self) -> list[Entry]:
        return self.of_kind(FactKind.IDENTITY)

    @property
    def relationships(self) -> list[Entry]:
        return sorted(
            self.of_kind(FactKind.RELATIONSHIP),
            key=lambda entry: (entry.fact.ended, entry.label, str(entry.other).casefold()),
        )

    @property
    def log(self) -> list[Entry]:
        return sorted(
            self.of_kind(FactKind.LOG_ENTRY),
            key=lambda e: (e.shard.moment or -1, e.fact.date or datetime.date.max, e.fact.pk),
        )


@dataclass(frozen=True)
class NotePassage:
    shard: Shard
    heading: str
    text: str


def article_of(viewpoint: Viewpoint, known: Known) -> Article:
    facts = [*facts_about(viewpoint, known), *shared_log_of(viewpoint, known)]
    entries = entries_of(facts, directory_of(viewpoint), side=known)
    return Article(known, entries, [fact.pk for fact in facts])


def note_ids_of(viewpoint: Viewpoint, article: Article) -> list[int]:
    """Those who know only an alias get none: it would unmask."""
    named = [entry.fact.entity_id for entry in article.of_kind(FactKind.NAME)]
    notes = Entity.objects.canon(viewpoint).filter(pk__any=named, note__isnull=False)
    return list(notes.values_list("note", flat=True))


def note_of(viewpoint: Viewpoint, article: Article) -> list[NotePassage]:
    """The start of the entity's notes, without the paragraphs that its description has."""
    if not (note_ids := note_ids_of(viewpoint, article)):
        return []
    passages = (
        Shard.objects.canon(viewpoint).filter(source__any=note_ids).exclude(role=ShardRole.FACT)
    )
    said = {_words(part) for e in article.descriptions for part in e.text.split("\n\n")}
    shown, headings = [], {name.casefold() for name in article.entity.names}
    for shard in passages.order_by("source", "position")[:MOST_NOTE_PASSAGES]:
        # An import makes the note's first paragraph the description, which stands above it.
        # It stays if it has a labelled link, which the description cannot show.
        parts = shard.text.split("\n\n")
        text = "\n\n".join(p for p in parts if _words(p) not in said or wikilinks_in(p))
        is_new = text and shard.title.casefold() not in headings
        shown.append(NotePassage(shard, shard.title if is_new else "", text))
        headings |= {shard.title.casefold()} if is_new else set()
    return shown


def _words(paragraph: str) -> str:
    """A description has lost the note's links and emphasis. A bare image has no words."""
    return squeezed(plain_text(paragraph)) or paragraph
