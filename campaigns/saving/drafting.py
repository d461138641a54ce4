"""What static/saving/drafts.js asks of the server."""

from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.views.decorators.http import require_POST

from campaigns.access import access_campaign
from campaigns.drafts import discard_draft, save_draft
from campaigns.limits import checked_line, parse_id, storable
from campaigns.models import Campaign, Draft, Role, Source
from campaigns.pages import UserRequest
from campaigns.saving.attempts import leaves_the_page, new_key, typed_in, was_accepted

ADDRESS_CHARACTERS = 2_000
# The script sends no password field. These are refused here too, whatever their widget.
_SECRETS = ("password", "_key")


@dataclass(frozen=True)
class DraftPlace:
    """Where a form's drafts are sent, and the filter that finds them again."""

    autosave: str
    lookup: dict[str, Any]


def keep_draft(
    request: HttpRequest,
    campaign: Campaign | None,
    *,
    address: str = "",
    source: Source | None = None,
    slot: str = "",
) -> Draft:
    posted = request.POST
    fields = {
        name: values
        for name, values in typed_in(request).items()
        if not any(word in name for word in _SECRETS)
    }
    fields |= {it: [storable(posted[it])] for it in ("once", "seen", "based_on") if it in posted}
    title, text = (
        fields.pop(it)[0] if len(fields.get(it, ())) == 1 else "" for it in ("title", "text")
    )
    return save_draft(
        campaign,
        request.user,  # type: ignore[arg-type]
        address=address,
        source=source,
        slot=slot,
        title=title,
        text=text,
        fields=fields,
        based_on=parse_id(posted.get("based_on")),
        replaces=parse_id(posted.get("draft")),
        tab=_tab(request),
    )


def drop_draft(request: HttpRequest) -> None:
    draft_id = parse_id(request.POST.get("draft"))
    discard_draft(None, request.user, draft_id, tab=_tab(request))  # type: ignore[arg-type]


def settled(request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
    """A form that was saved has no draft, and one that stays on its page starts afresh."""
    if was_accepted(request, response):
        drop_draft(request)
        if not leaves_the_page(response):
            response["X-Next-Key"] = new_key()
    return response


def _tab(request: HttpRequest) -> str:
    return storable(request.POST.get("tab", ""))[:32]


@require_POST
def keep(request: UserRequest, campaign_id: int | None = None) -> JsonResponse:
    campaign = None
    if campaign_id is not None:
        campaign = access_campaign(request.user, campaign_id, role=Role.PLAYER).campaign
    address = request.GET.get("of", "")
    address = checked_line(address, what="The form's address", limit=ADDRESS_CHARACTERS)
    return JsonResponse({"draft": keep_draft(request, campaign, address=address).pk})


@require_POST
def discard(request: UserRequest) -> HttpResponse:
    drop_draft(request)
    return HttpResponse(status=204)
