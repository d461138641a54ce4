import datetime

from django.http import HttpRequest
from pydantic import Field

from campaigns.access import Access
from campaigns.api.base import Id, Number, Schema, Success, gm_access, new_router
from campaigns.errors import NotFound
from campaigns.moments import end_of
from campaigns.viewpoints import Viewpoint, gm_viewpoint
from knowledge.directory import access_entity
from knowledge.facts import MOST_OTHERS, add_log_entry
from knowledge.models import Fact, FactKind
from knowledge.wiki.corrections import access_canon_fact, correct_fact, remove_fact
from knowledge.wiki.entries import concerned_in

router = new_router("Entities")


class LogEntryIn(Schema):
    text: str
    session: Number | None = None
    date: datetime.date | None = None
    world_date: str = ""
    others: list[Id] = Field([], max_length=MOST_OTHERS)


class LogEntryChanges(LogEntryIn):
    text: str = ""


class LogEntryOut(LogEntryIn):
    id: Id  # also its shard's
    others: list[Id] = []


def log_entry_out(fact: Fact, viewpoint: Viewpoint | None = None) -> LogEntryOut:
    return LogEntryOut(
        id=str(fact.pk),
        text=fact.value,
        session=fact.shard.session,
        date=fact.date,
        world_date=fact.world_date,
        others=[str(known.id) for known in concerned_in(fact, viewpoint)] if viewpoint else [],
    )


def _access_entry(access: Access, entity_id: str, entry_id: str) -> Fact:
    members = access_entity(gm_viewpoint(access.campaign), entity_id).member_ids
    fact = access_canon_fact(access.campaign, entry_id, kind=FactKind.LOG_ENTRY)
    if {fact.entity_id, *fact.other_ids}.isdisjoint(members):
        raise NotFound("There is no such fact in this campaign.")
    return fact


def _ids_of(access: Access, others: list[str]) -> list[int]:
    viewpoint = gm_viewpoint(access.campaign)
    return [access_entity(viewpoint, given).id for given in others]


@router.post("/{campaign_id}/entities/{entity_id}/log")
def create_log_entry(
    request: HttpRequest, campaign_id: str, entity_id: str, body: LogEntryIn
) -> LogEntryOut:
    access = gm_access(request, campaign_id)
    known = access_entity(gm_viewpoint(access.campaign), entity_id)
    given = body.model_dump()
    given["other_ids"] = _ids_of(access, given.pop("others"))
    fact = add_log_entry(access.campaign, known.id, user=access.user, **given)
    return log_entry_out(fact, gm_viewpoint(access.campaign))


@router.patch("/{campaign_id}/entities/{entity_id}/log/{entry_id}")
def update_log_entry(
    request: HttpRequest, campaign_id: str, entity_id: str, entry_id: str, body: LogEntryChanges
) -> LogEntryOut:
    access = gm_access(request, campaign_id)
    changes = body.model_dump(exclude_unset=True)
    if "text" in changes:
        changes["value"] = changes.pop("text")
    if "session" in changes:
        changes["moment"] = end_of(changes.pop("session"))
    if "others" in changes:
        changes["other_ids"] = _ids_of(access, changes.pop("others"))
    fact = correct_fact(_access_entry(access, entity_id, entry_id), user=access.user, **changes)
    return log_entry_out(fact, gm_viewpoint(access.campaign))


@router.delete("/{campaign_id}/entities/{entity_id}/log/{entry_id}")
def delete_log_entry(
    request: HttpRequest, campaign_id: str, entity_id: str, entry_id: str
) -> Success:
    access = gm_access(request, campaign_id)
    remove_fact(_access_entry(access, entity_id, entry_id), user=access.user)
    return Success()
