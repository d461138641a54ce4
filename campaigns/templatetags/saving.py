"""The tags by which a form says that it creates or edits. Every template has them."""

import json
from typing import Any
from urllib.parse import urlencode, urlsplit

from django import template
from django.urls import resolve, reverse

from campaigns.drafts import fields_of
from campaigns.models import Draft
from campaigns.pages import UserRequest
from campaigns.saving.attempts import attempt_of, new_key
from campaigns.saving.drafting import DraftPlace
from campaigns.saving.edits import saved_at

register = template.Library()


@register.inclusion_tag("saving/_guard.html", takes_context=True)
def creates(
    context: template.Context, address: str = "", draft: DraftPlace | bool = True
) -> dict[str, Any]:
    """`address` tells the form from others on its page. `draft=False` if nothing is typed in it."""
    guard = _guard(context["request"], address, draft)
    return guard | {"once": guard["posted"].get("once") or new_key()}


@register.inclusion_tag("saving/_guard.html", takes_context=True)
def edits(
    context: template.Context, address: str = "", draft: DraftPlace | bool = True
) -> dict[str, Any]:
    """`address` is that of the form's `@edits` view, if it is not this page's own."""
    request = context["request"]
    saved = saved_at(request, address or request.path)
    return _guard(request, address, draft) | {"stamp": saved and saved.stamp}


def _guard(request: UserRequest, address: str, draft: DraftPlace | bool) -> dict[str, Any]:
    address, attempt = address or request.path, attempt_of(request)
    is_own = request.method == "POST" and urlsplit(address).path == request.path
    is_refused = is_own and not attempt.is_accepted
    posted: Any = request.POST if is_refused else {}
    place = _place_of(address) if draft is True else draft or None
    guard = {
        "user": request.user,
        "posted": posted,
        "is_refused": is_refused,
        "had_files": is_refused and bool(request.FILES),
        "hold": attempt.hold if is_refused else None,
        "place": place,
        "tab": posted.get("tab") or new_key(),
    }
    if is_refused and attempt.hold:
        guard |= attempt.hold.context
    if place and not is_refused:
        drafts = Draft.objects.by(request.user).filter(**place.lookup)
        if latest := drafts.order_by("id").last():
            guard |= {"draft": latest, "kept": json.dumps(fields_of(latest), ensure_ascii=False)}
    return guard


def _place_of(address: str) -> DraftPlace:
    campaign_id = resolve(urlsplit(address).path).kwargs.get("campaign_id")
    autosave = reverse("keep-draft", args=[campaign_id] if campaign_id else [])
    lookup = {"campaign": campaign_id, "address": address}
    return DraftPlace(f"{autosave}?{urlencode({'of': address})}", lookup)
