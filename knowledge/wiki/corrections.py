"""Actions on what the wiki shows as one thing, though a merge may have made it several facts."""

from typing import Any

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict, NotFound
from campaigns.limits import parse_id, storable
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.descriptions import edit_in_all_versions
from knowledge.directory import access_entity, directory_of
from knowledge.entities import current_fact, set_description, update_entity
from knowledge.facts import delete_fact, facts_touching, reword
from knowledge.merging import undo_merge
from knowledge.models import Fact, FactKind
from knowledge.pages.patching import patching_pages
from knowledge.wiki.entries import facts_about, meaning_of, readable_facts


def access_canon_fact(campaign: Campaign, fact_id: object, **where: Any) -> Fact:
    facts = readable_facts(gm_viewpoint(campaign), history=True)
    fact = facts.filter(pk=parse_id(fact_id), **where).first()
    if fact is None:
        raise NotFound("There is no such fact in this campaign.")
    return fact


def correct_fact(fact: Fact, *, user: User | None = None, **changes: Any) -> Fact:
    """Correct a fact in place, and every copy of it."""
    campaign = fact.campaign
    if fact.target_id and not (fact.type and changes.keys() == {"label"}):
        raise Conflict("This cannot be reworded. Remove it, and add the right one.")
    known = access_entity(gm_viewpoint(campaign), fact.entity_id)
    with patching_pages(campaign, known.member_ids, user=user):
        if fact.kind == FactKind.NAME and fact.entity_id == known.id:
            update_entity(campaign, known.id, user=user, name=changes.get("value"))
            return access_canon_fact(campaign, fact.pk)
        corrected = [edit_in_all_versions(copy, user=user, **changes) for copy in _copies(fact)]
        if fact.kind == FactKind.NAME:
            reword(campaign, facts_touching(campaign, [fact.entity_id]))
        return corrected[0]


def remove_fact(fact: Fact, *, user: User | None = None) -> None:
    """Delete a fact, and every copy of it. Removing a merge undoes it."""
    known = access_entity(gm_viewpoint(fact.campaign), fact.entity_id)
    with patching_pages(fact.campaign, known.member_ids, user=user):
        if fact.kind == FactKind.IDENTITY:
            undo_merge(fact.campaign, fact.entity_id, user=user)
            return
        for copy in _copies(fact):
            delete_fact(copy, user=user)


def rewrite_description(
    campaign: Campaign, entity_id: object, text: str, *, user: User | None = None
) -> None:
    """Make `text` the whole description. A merged part that it still holds stays where it is."""
    viewpoint, text = gm_viewpoint(campaign), storable(text)
    kinds = (FactKind.DESCRIPTION, FactKind.SECRET)
    with changing_canon(campaign):
        known = access_entity(viewpoint, entity_id)
        own = [fact for kind in kinds if (fact := current_fact(campaign, known.id, kind))]
        rest = f"\n\n{text.strip()}\n\n"
        for fact in facts_about(viewpoint, known).filter(kind__in=kinds):
            if fact in own:
                continue
            if f"\n\n{fact.value}\n\n" not in f"\n\n{text.strip()}\n\n":
                with patching_pages(campaign, [fact.entity_id], user=user):
                    delete_fact(fact, user=user)
            elif all(fact.value != mine.value for mine in own):
                rest = rest.replace(f"\n\n{fact.value}\n\n", "\n\n", 1)
        set_description(campaign, known.id, rest.strip("\n"), user=user)


def _copies(fact: Fact) -> list[Fact]:
    viewpoint = gm_viewpoint(fact.campaign)
    directory = directory_of(viewpoint)
    alike = facts_about(viewpoint, access_entity(viewpoint, fact.entity_id)).filter(kind=fact.kind)
    meaning = meaning_of(fact, directory)
    return [fact, *(f for f in alike.exclude(pk=fact.pk) if meaning_of(f, directory) == meaning)]
