"""Facts as they are shown: under the names that a viewpoint knows, and each only once."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.images import image_url_in
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Directory, Known, directory_of
from knowledge.models import Fact, FactKind
from knowledge.models.types import tie_key
from knowledge.pages.restating import words_of
from knowledge.wording import dates_in_words, tie_in_words
from prose.names import loose_key
from prose.plain import plain_text
from prose.sameness import squeezed
from prose.words import is_everyday
from shards.evidence import evidence_for
from shards.models import Evidence, Shard


@dataclass
class Entry:
    """One fact, seen from the side of its `subject`."""

    fact: Fact
    subject: Known
    other: Known | None = None
    # The subject is the stored relationship's target.
    turned: bool = False
    evidence: list[Evidence] = field(default_factory=list)
    summary: str = ""  # of an event, on the timeline
    shown: str | None = None  # of a description: what its page's text does not say

    @property
    def shard(self) -> Shard:
        return self.fact.shard

    @property
    def kind(self) -> str:
        return self.fact.kind

    @property
    def label(self) -> str:
        if type_ := self.fact.type:
            return type_.inverse_label if self.turned else type_.label
        return self.fact.label or self.fact.get_kind_display()

    @property
    def in_words(self) -> str:
        """Of a relationship. The GM's own words hold only the way round that they were written."""
        fact, ends = self.fact, (str(self.subject), str(self.other))
        if self.turned and fact.type and fact.label:
            return tie_in_words(ends[1], fact.type.label, ends[0], fact.label)
        return tie_in_words(ends[0], self.label, ends[1], fact.label)

    @property
    def when(self) -> str:
        fact = self.fact
        return (
            fact.value
            if fact.kind == FactKind.FIELD
            else dates_in_words(fact.date, fact.world_date)
        )

    @property
    def image_url(self) -> str:
        return image_url_in(self.fact.value)

    @property
    def text(self) -> str:
        return words_of(self.fact) if self.shown is None else self.shown


def readable_facts(viewpoint: Viewpoint, *, history: bool = False) -> QuerySet[Fact]:
    """With all that an entry shows of them."""
    facts = Fact.objects.canon(viewpoint, history=history)
    return facts.select_related("shard__content", "shard__source", "type").defer(
        "shard__source__text"
    )


def facts_about(viewpoint: Viewpoint, known: Known) -> QuerySet[Fact]:
    either_side = Q(entity__any=known.member_ids) | Q(target__any=known.member_ids)
    return readable_facts(viewpoint).filter(either_side).order_by("pk")


def concerned_in(fact: Fact, viewpoint: Viewpoint) -> list[Known]:
    """Who else has this entry in their log, for this reader.

    That "the masked man" concerns the mayor is a secret, so for anyone but the GM the entry's
    own words must name them.
    """
    if not fact.other_ids:
        return []
    directory = directory_of(viewpoint)
    subject = directory.get(fact.entity_id)
    found = dict.fromkeys(filter(None, map(directory.get, fact.other_ids)))
    others = [known for known in found if known is not subject]
    if viewpoint.is_gm:
        return others
    text = plain_text(fact.value)
    named = {mention.entity for mention in directory.mentions(text)}
    words = {word for word in loose_key(text).split() if not is_everyday(word)}
    return [it for it in others if it in named or words.intersection(loose_key(it.name).split())]


def shared_log_of(viewpoint: Viewpoint, known: Known) -> list[Fact]:
    """The entries that are stored under someone else, and concern this entity too."""
    facts = readable_facts(viewpoint).filter(other_ids__overlap=list(known.member_ids))
    return [fact for fact in facts.order_by("pk") if known in concerned_in(fact, viewpoint)]


def entries_of(
    facts: Iterable[Fact], directory: Directory, *, side: Known | None = None
) -> list[Entry]:
    """Relationships are worded from `side`. What a merge has doubled is there once."""
    entries: dict[Hashable, Entry] = {}
    for fact in facts:
        subject, other = directory.get(fact.entity_id), directory.get(fact.target_id)
        if subject is None or (fact.target_id and other is None):
            continue
        if fact.kind == FactKind.RELATIONSHIP and subject is other:
            continue
        entry = Entry(fact, subject, other)
        if side and other and subject.id != side.id:
            entry = Entry(fact, other, subject, turned=True)
        entries.setdefault(meaning_of(fact, directory), entry)
    return list(entries.values())


def meaning_of(fact: Fact, directory: Directory) -> Hashable:
    """Equal for facts that say the same about the same entities."""
    subject, other = directory.get(fact.entity_id), directory.get(fact.target_id)
    if fact.type and subject and other:
        names = fact.type.name, fact.type.inverse_name
        return tie_key(*names, subject.id, other.id, fact.label), fact.ended
    if fact.kind in (FactKind.NAME, FactKind.IDENTITY):
        return fact.pk
    when = (fact.shard.moment, fact.date, fact.world_date)
    said = (fact.label.casefold(), squeezed(fact.value), fact.shard.secret)
    return subject and subject.id, fact.kind, said, when


def load_evidence(viewpoint: Viewpoint, entries: Sequence[Entry]) -> None:
    evidence = evidence_for(viewpoint, [entry.fact.pk for entry in entries])
    for entry in entries:
        entry.evidence = evidence.get(entry.fact.pk, [])
