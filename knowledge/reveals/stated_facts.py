"""The facts that an entity's note states in its open text, and that can be revealed with it."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz

from campaigns.images import IMAGE_KEY
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.directory import Directory, directory_of
from knowledge.models import Entity, Fact, FactKind
from knowledge.pages.parts import PageText
from knowledge.pages.restating import RESTATING, is_partly_said_in, is_said_in
from prose.names import name_key
from prose.plain import plain_text
from prose.quotes import holds_quote
from shards.evidence import evidence_for
from shards.held_back import doubtful_among
from shards.models import NameUse, Shard
from shards.versions import AS_WRITTEN

_KINDS = (
    FactKind.DESCRIPTION,
    FactKind.PORTRAIT,
    FactKind.STATUS,
    FactKind.FIELD,
    FactKind.RELATIONSHIP,
)


def facts_stated_in(
    campaign: Campaign, source_ids: Iterable[int], *, doubtful_too: bool = False
) -> list[Fact]:
    """Never one from a secret, a held-back passage or properties: it stands in what is read."""
    gm = gm_viewpoint(campaign)
    noted = Entity.objects.canon(gm).filter(note__any=list(source_ids))
    subjects: dict[int | None, int] = dict(noted.values_list("note", "pk"))
    notes = list(subjects)
    open_shards = Shard.objects.canon(gm).filter(AS_WRITTEN, source__any=notes, secret=False)
    passages, written = open_shards.in_bulk(), defaultdict[int | None, str](str)
    for held in [] if doubtful_too else doubtful_among(passages.values()):
        del passages[held.shard.pk]
    for passage in passages.values():
        written[passage.source_id] += f"{passage.text}\n\n"
    facts = list(
        Fact.objects.canon(gm)
        .filter(kind__in=_KINDS, shard__source__any=notes, shard__secret=False, ended=False)
        .select_related("shard__content")
        .order_by("shard__source", "pk")
    )
    evidence, directory = evidence_for(gm, [fact.pk for fact in facts]), directory_of(gm)
    ends = {pk for fact in facts if fact.target_id for pk in (fact.entity_id, fact.target_id)}
    named = Fact.objects.canon(gm).filter(kind=FactKind.NAME, entity__any=ends)
    names: dict[int | None, str] = dict(named.values_list("entity", "value"))

    def is_stated(fact: Fact) -> bool:
        text, subject = written[fact.shard.source_id], subjects[fact.shard.source_id]
        if fact.kind == FactKind.DESCRIPTION:
            return holds_quote(text, fact.value)
        if fact.kind == FactKind.PORTRAIT:
            return any(image[0] in text for image in IMAGE_KEY.finditer(fact.value))
        quotes = (row.quote for row in evidence.get(fact.pk, ()) if row.passage_id in passages)
        if fact.kind != FactKind.RELATIONSHIP:
            return any(holds_quote(quote, fact.value) for quote in quotes)
        others = {fact.entity_id, fact.target_id} - {subject}
        needed = {(pk, names.get(pk)) for pk in others}
        return any(needed <= _names_said(quote, directory) for quote in quotes)

    stated = {fact.pk: fact for fact in facts if is_stated(fact)}
    pages = {subject: PageText(written[note]) for note, subject in subjects.items()}
    # What was typed about the entity is a part of its page too. To conceal, any part will do.
    typed = Fact.objects.canon(gm, history=doubtful_too).filter(
        entity__any=list(pages), kind__in=RESTATING, shard__secret=False
    )
    is_in = is_partly_said_in if doubtful_too else is_said_in
    for fact in typed.exclude(pk__any=list(stated)).select_related("shard__content").order_by("pk"):
        if is_in(fact, pages[fact.entity_id]):
            stated[fact.pk] = fact
    return list(stated.values())


def without_new_names(campaign: Campaign, facts: list[Fact], names: Iterable[int]) -> list[int]:
    """A fact takes its names along, so it waits unless the party has them or gets them now."""
    ids = [fact.pk for fact in facts]
    heard = Shard.objects.canon(party_viewpoint(campaign)).values("id")
    uses = NameUse.objects.canon(gm_viewpoint(campaign)).filter(shard__any=ids)
    unheard = uses.exclude(name__in=heard).exclude(name__any=list(names))
    waiting = set(unheard.values_list("shard", flat=True))
    return [pk for pk in ids if pk not in waiting]


def _names_said(quote: str, directory: Directory) -> set[tuple[int, str]]:
    """Entities, each with the name used. An alias or a link's label does not say who is meant."""
    text, said = plain_text(quote), set[tuple[int, str]]()
    for mention in directory.mentions(text):
        words = name_key(text[mention.start : mention.end])
        _, name = max((fuzz.ratio(name_key(it), words), it) for it in mention.entity.names)
        said |= {(pk, name) for pk in mention.entity.member_ids}
    return said
