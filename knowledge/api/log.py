import datetime

from django.http import HttpRequest

from campaigns.access import Access
from campaigns.api.base import Id, Number, Schema, Success, gm_access, new_router
from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import access_entity
from knowledge.facts import add_log_entry
from knowledge.models import Fact, FactKind
from knowledge.wiki.corrections import access_canon_fact, correct_fact, remove_fact

router = new_router("Entities")


class LogEntryIn(Schema):
    text: str
    session: Number | None = None
    date: datetime.date | None = None
    world_date: str = ""


class LogEntryChanges(LogEntryIn):
    text: str = ""


class LogEntryOut(LogEntryIn):
    id: Id  # also its shard's


def log_entry_out(fact: Fact) -> LogEntryOut:
    return LogEntryOut(
        id=str(fact.pk),
        text=fact.value,
        session=fact.shard.session,
        date=fact.date,
        world_date=fact.world_date,
    )


def _access_entry(access: Access, entity_id: str, entry_id: str) -> Fact:
    members = access_entity(gm_viewpoint(access.campaign), entity_id).member_ids
    return access_canon_fact(access.campaign, entry_id, kind=FactKind.LOG_ENTRY, entity__in=members)


@router.post("/{campaign_id}/entities/{entity_id}/log")
def create_log_entry(
    request: HttpRequest, campaign_id: str, entity_id: str, body: LogEntryIn
) -> LogEntryOut:
    access = gm_access(request, campaign_id)
    known = access_entity(gm_viewpoint(access.campaign), entity_id)
    fact = add_log_entry(access.campaign, known.id, user=access.user, **body.model_dump())
    return log_entry_out(fact)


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
    fact = _access_entry(access, entity_id, entry_id)
    return log_entry_out(correct_fact(fact, user=access.user, **changes))


@router.delete("/{campaign_id}/entities/{entity_id}/log/{entry_id}")
def delete_log_entry(
    request: HttpRequest, campaign_id: str, entity_id: str, entry_id: str
) -> Success:
    access = gm_access(request, campaign_id)
    remove_fact(_access_entry(access, entity_id, entry_id), user=access.user)
    return Success()
