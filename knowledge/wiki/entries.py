"""Facts as they are shown: under the names that a viewpoint knows, and each only once."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet

from campaigns.images import image_url_in
from campaigns.viewpoints import Viewpoint
from knowledge.directory import Directory, Known
from knowledge.models import Fact, FactKind
from knowledge.wording import dates_in_words
from prose.sameness import squeezed
from shards.evidence import evidence_for
from shards.models import Evidence, Shard
from shards.readers.secrets import separate

_SECRET_CALLOUT = re.compile(r"\A>\s*\[![^\]\n]*\][+-]?")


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
        return unmarked(self.fact.value) if self.shard.secret else self.fact.value


def unmarked(secret: str) -> str:
    """Secret blocks without the marks that made them secret."""
    open_lines, secrets = separate(secret)
    if "".join(open_lines).strip():
        return secret
    blocks = []
    for _, block in secrets:
        text, callouts = _SECRET_CALLOUT.subn("", block.readable.strip())
        blocks.append((re.sub(r"^> ?", "", text, flags=re.M) if callouts else text).strip())
    return "\n\n".join(blocks)


def readable_facts(viewpoint: Viewpoint, *, history: bool = False) -> QuerySet[Fact]:
    """With all that an entry shows of them."""
    facts = Fact.objects.canon(viewpoint, history=history)
    return facts.select_related("shard__content", "shard__source", "type").defer(
        "shard__source__text"
    )


def facts_about(viewpoint: Viewpoint, known: Known) -> QuerySet[Fact]:
    either_side = Q(entity__any=known.member_ids) | Q(target__any=known.member_ids)
    return readable_facts(viewpoint).filter(either_side).order_by("pk")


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
        forth = (fact.type.name, subject.id, other.id)
        return min(forth, (fact.type.inverse_name, other.id, subject.id)), fact.ended
    if fact.kind in (FactKind.NAME, FactKind.IDENTITY):
        return fact.pk
    when = (fact.shard.moment, fact.date, fact.world_date)
    said = (fact.label.casefold(), squeezed(fact.value), fact.shard.secret)
    return subject and subject.id, fact.kind, said, when


def load_evidence(viewpoint: Viewpoint, entries: Sequence[Entry]) -> None:
    evidence = evidence_for(viewpoint, [entry.fact.pk for entry in entries])
    for entry in entries:
        entry.evidence = evidence.get(entry.fact.pk, [])
