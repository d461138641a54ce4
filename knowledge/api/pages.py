from django.http import HttpRequest

from campaigns.api.base import Id, Schema, gm_access, new_router
from knowledge.pages.writing import access_page, save_page
from knowledge.wiki.turning import turn_into_entity, turn_into_note

router = new_router("Entities")


class PageIn(Schema):
    text: str
    based_on: int | None = None


class PageOut(Schema):
    text: str
    version: int


class KindIn(Schema):
    kind: str


class Turned(Schema):
    id: Id


@router.get("/{campaign_id}/entities/{entity_id}/page")
def get_page(request: HttpRequest, campaign_id: str, entity_id: str) -> PageOut:
    """The whole page as Markdown, with its secrets."""
    page = access_page(gm_access(request, campaign_id).campaign, entity_id)
    return PageOut(text=page.text, version=page.version)


@router.put("/{campaign_id}/entities/{entity_id}/page")
def put_page(request: HttpRequest, campaign_id: str, entity_id: str, body: PageIn) -> PageOut:
    """With `basedOn`, a page that is no longer at that version answers 409."""
    access = gm_access(request, campaign_id)
    page = save_page(
        access.campaign, entity_id, body.text, user=access.user, based_on=body.based_on
    )
    return PageOut(text=page.text, version=page.version)


@router.post("/{campaign_id}/entities/{entity_id}/to-note")
def entity_to_note(request: HttpRequest, campaign_id: str, entity_id: str) -> Turned:
    """Gives the note's id."""
    access = gm_access(request, campaign_id)
    return Turned(id=str(turn_into_note(access.campaign, entity_id, user=access.user).pk))


@router.post("/{campaign_id}/sources/{source_id}/to-entity")
def note_to_entity(request: HttpRequest, campaign_id: str, source_id: str, body: KindIn) -> Turned:
    """Gives the entity's id."""
    access = gm_access(request, campaign_id)
    entity = turn_into_entity(access.campaign, source_id, body.kind, user=access.user)
    return Turned(id=str(entity.pk))
