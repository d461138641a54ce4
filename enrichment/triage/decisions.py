"""The GM's decisions in triage. Each is one transaction, and can be undone."""

import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict, NotFound
from campaigns.limits import checked_choice, parse_ids
from campaigns.models import Campaign
from enrichment.memory import Memory, is_outdated
from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.proposing import changing_triage
from enrichment.repeats import NO_SUCH_NEIGHBOUR, Neighbour
from enrichment.roster import Roster, suggestions_of
from enrichment.triage.accepting import Acceptance, mark_decided
from enrichment.triage.cards import Card, Triage
from enrichment.triage.conflicts import acceptable
from enrichment.triage.correcting import BUILT_ON, undo_correction
from enrichment.triage.editing import Edits, apply_edits
from enrichment.triage.effects import undo_effects
from enrichment.triage.neighbours import mark_neighbours
from enrichment.triage.revealing import conceal_names, reveal_accepted
from knowledge.entities import delete_entity
from knowledge.facts import facts_for_review, facts_touching
from knowledge.models import RelationshipType, TypeMapping
from knowledge.models.types import GENERAL
from knowledge.pages.patching import patching_pages
from knowledge.relationship_types import general_type, remember_mapping
from knowledge.relationships import delete_type
from shards.review import withdraw

Kind, Status = SuggestionKind, SuggestionStatus
LOCKED = "Decide on the new relationship types first: accept, map or dismiss each."
UNREVEALABLE = "This rests on a secret. Accept it, and reveal it from its own page."
KEEPS_READERS = "A correction keeps who knows the fact. Accept it, and reveal it from its own page."
CHOICES = ("replace", "keep")


@dataclass(frozen=True)
class Decided:
    """How many were decided, those that went with them included, and the key to undo it."""

    count: int
    batch: uuid.UUID
    left_count: int = 0  # conflicts with canon, which a bulk accept leaves


def accept_suggestions(
    campaign: Campaign,
    ids: Iterable[object],
    *,
    gm: User | None,
    edits: Edits | None = None,
    datasets: Sequence[str] = (),
    choice: str = "",
    neighbour_id: int | None = None,
) -> Decided:
    """`edits` are for a single suggestion. A fact about a new entity accepts that entity too.

    What is accepted is revealed to the `datasets`, unless it rests on a secret passage.

    `choice` is for a single one too. A correction replaces its fact unless that is "keep", and
    any other is kept beside its neighbour (the one shown, if its id is given) unless "replace".
    """
    batch, ids = uuid.uuid4(), list(ids)
    with changing_canon(campaign):
        if edits and edits != Edits():
            edit_suggestion(campaign, ids[0], edits)
        triage = Triage(campaign)
        chosen = _waiting(triage, ids, Status.ACCEPTED)
        cards = acceptable(campaign, chosen, in_bulk=len(ids) > 1)
        if datasets and cards and not any(_is_revealable(card, choice) for card in cards):
            raise Conflict(UNREVEALABLE if cards[0].suggestion.secret else KEEPS_READERS)
        neighbour = _replaced(triage, cards, choice, neighbour_id)
        if neighbour and not neighbour.is_canon:
            mark_decided(triage.cards[neighbour.id].suggestion, Status.DISMISSED, batch)
        ends = (end for card in cards for end in (card.subject, card.target) if end)
        with patching_pages(campaign, [it.known.id for it in ends if it.known], user=gm):
            # Corrections first, then entities, so that a description is added to what they leave.
            for card in sorted(cards, key=lambda c: (not c.corrected, c.kind != Kind.ENTITY, c.id)):
                is_held_back = len(ids) > 1 and card.may_unmask
                told = datasets if _is_revealable(card, choice) and not is_held_back else ()
                acceptance = Acceptance(card.suggestion, triage, gm, batch, told)
                if card.suggestion.status == Status.PENDING:
                    acceptance.carry_out(
                        edits.type_details if edits else None,
                        instead_of=neighbour if neighbour and neighbour.is_canon else None,
                        keep_both=choice == "keep" and card.can_keep_both,
                    )
                if told:
                    reveal_accepted(card.suggestion, told, acceptance.readers)
        return Decided(_decided(campaign, batch).count, batch, len(chosen) - len(cards))


def dismiss_suggestions(campaign: Campaign, ids: Iterable[object]) -> Decided:
    """A type takes its uses with it, and a new entity the facts about it."""
    batch = uuid.uuid4()
    with changing_triage(campaign):
        for card in _waiting(Triage(campaign), list(ids), Status.DISMISSED):
            for going in (card, *card.dependents):
                mark_decided(going.suggestion, Status.DISMISSED, batch)
        return _decided(campaign, batch)


def map_type(campaign: Campaign, id_: object, wording: str, *, reverse: bool = False) -> Decided:
    """From now on the proposed type means this one. Its inverse's name reverses it, too."""
    batch = uuid.uuid4()
    with changing_canon(campaign):
        if wording == GENERAL:
            general_type(campaign)
        triage = Triage(campaign)
        (card,) = _waiting(triage, [id_])
        if card.kind != Kind.RELATIONSHIP_TYPE:
            raise BadInput("Only a proposed relationship type can be mapped.")
        book = triage.roster.book
        by_id = {str(type_.pk): (type_, False) for type_ in book.types}
        resolved = book.resolve(wording) or by_id.get(wording)
        if resolved is None:
            names = ", ".join(type_.name for type_ in book.types)
            raise BadInput(f"This campaign has no such relationship type. Use one of: {names}.")
        type_, turned = resolved
        remember_mapping(campaign, card.suggestion.type_name, type_, reverse=turned != reverse)
        mark_decided(card.suggestion, Status.MAPPED, batch)
        _drop_repeats(campaign, [use.suggestion for use in card.dependents], batch)
        return Decided(len(card.dependents), batch)


def edit_suggestion(campaign: Campaign, id_: object, edits: Edits) -> None:
    with changing_triage(campaign):
        triage = Triage(campaign)
        (card,) = _waiting(triage, [id_])
        apply_edits(card, edits, triage.roster)


def undo_decision(campaign: Campaign, batch: uuid.UUID, *, gm: User | None) -> int:
    """Take back what a decision added, unless the GM has built on it since."""
    with changing_canon(campaign):
        decided = list(suggestions_of(campaign).filter(batch=batch))
        if not decided:
            raise Conflict("There is nothing left to undo.")
        facts = {pk: value for it in decided for pk, value in it.made.get("facts", [])}
        entity_ids = [pk for it in decided for pk in it.made.get("entities", [])]
        _check_untouched(campaign, facts, entity_ids, _corrected_ids(decided))
        touched = facts_for_review(campaign).filter(pk__in=[*facts, *_corrected_ids(decided)])
        subjects = {*touched.values_list("entity", flat=True), *(it.entity_id for it in decided)}
        with patching_pages(campaign, filter(None, subjects), user=gm):
            for suggestion in sorted(decided, key=lambda it: -it.pk):
                undo_correction(suggestion, gm)
                undo_effects(suggestion, gm)
            suggestions_of(campaign).filter(entity__any=entity_ids).update(entity=None)
            suggestions_of(campaign).filter(target__any=entity_ids).update(target=None)
            # Before their entities, or each would be left to someone else whom it concerns.
            entries = facts_for_review(campaign).filter(pk__in=facts).exclude(other_ids=[])
            withdraw(campaign, entries.values_list("pk", flat=True), gm=gm)
            roster = Roster(campaign)
            for entity_id in filter(roster.directory.get, entity_ids):
                delete_entity(campaign, entity_id, user=gm)
            withdraw(campaign, facts, gm=gm)
        for suggestion in decided:
            conceal_names(suggestion)
        type_ids = [pk for it in decided for pk in it.made.get("types", [])]
        for type_ in RelationshipType.objects.of(campaign).filter(pk__in=type_ids):
            delete_type(type_, user=gm)
        mapped = [it.type_name for it in decided if it.status == Status.MAPPED]
        TypeMapping.objects.of(campaign).filter(name__in=mapped).delete()
        back = suggestions_of(campaign).filter(batch=batch)
        return back.update(status=Status.PENDING, batch=None, decided_at=None, made={})


def _is_revealable(card: Card, choice: str) -> bool:
    return not card.suggestion.secret and (not card.corrected or choice == "keep")


def _replaced(
    triage: Triage, cards: list[Card], choice: str, shown: int | None
) -> Neighbour | None:
    if not (choice and cards):
        return None
    checked_choice(choice, CHOICES, what="The choice")
    if len(cards) > 1:
        raise BadInput("Make that choice for one suggestion at a time.")
    (card,) = cards
    if card.corrected and choice == "keep" and not card.can_keep_both:
        raise Conflict("Both cannot stand. Accept the correction, or dismiss it.")
    if card.corrected or choice == "keep":
        return None
    mark_neighbours(triage, cards)
    found = card.neighbour
    if found is None or not found.is_replaceable or shown not in (None, found.id):
        raise Conflict(NO_SUCH_NEIGHBOUR)
    return found


def _waiting(triage: Triage, given: list[object], outcome: str | None = None) -> list[Card]:
    """Deciding the same way twice is harmless, so those with this `outcome` are passed over."""
    ids = list(dict.fromkeys(parse_ids(given)))
    cards = [triage.cards[pk] for pk in ids if pk in triage.cards]
    if any(card.locked for card in cards):
        raise Conflict(LOCKED)
    if not cards:
        stored = list(suggestions_of(triage.roster.campaign).filter(id__any=ids))
        if not stored:
            raise NotFound("There is no such suggestion in this campaign.")
        if any(suggestion.status != outcome for suggestion in stored):
            raise Conflict("This suggestion no longer waits: it was decided, or canon has changed.")
    return cards


def _decided(campaign: Campaign, batch: uuid.UUID) -> Decided:
    return Decided(suggestions_of(campaign).filter(batch=batch).count(), batch)


def _drop_repeats(campaign: Campaign, mapped: list[Suggestion], batch: uuid.UUID) -> None:
    roster = Roster(campaign)
    others = suggestions_of(campaign).filter(kind=Kind.RELATIONSHIP)
    others = others.exclude(id__any=[it.pk for it in mapped])
    memory = Memory(roster, others.exclude(status__in=[Status.STALE, Status.KNOWN]))
    for suggestion in mapped:
        if memory.earlier(suggestion) or is_outdated(suggestion, roster):
            mark_decided(suggestion, Status.KNOWN, batch)
        memory.add(suggestion)


def _corrected_ids(decided: list[Suggestion]) -> list[int]:
    return [pk for it in decided for pk, *_ in it.made.get("corrected", [])]


def _check_untouched(
    campaign: Campaign, facts: dict[int, str], entity_ids: list[int], corrected: list[int]
) -> None:
    stored = list(facts_for_review(campaign).filter(pk__in=facts))
    lineages = [fact.shard.lineage for fact in stored if fact.shard.lineage]
    later_versions = facts_for_review(campaign).filter(
        shard__lineage__in=lineages, pk__gt=min(facts, default=0)
    )
    built_on = (later_versions | facts_touching(campaign, entity_ids)).exclude(
        pk__in=[*facts, *corrected]
    )
    if built_on.exists() or any(fact.value != facts[fact.pk] for fact in stored):
        raise Conflict(BUILT_ON)
