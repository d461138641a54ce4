"""One press of Save: what was typed, and whether it was accepted or is held for a second look."""

import hashlib
import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string

from campaigns.errors import Conflict
from campaigns.limits import storable

View = Callable[..., HttpResponseBase]

# The hidden fields of templates/saving/_guard.html, which are no part of what was typed.
BOOKKEEPING = frozenset({"csrfmiddlewaretoken", "once", "tab", "draft", "seen", "based_on"})


@dataclass(frozen=True)
class Hold:
    """Why a form was not saved this time. `context` is for templates/saving/_hold.html."""

    reason: str
    context: Mapping[str, Any]


@dataclass
class Attempt:
    is_accepted: bool | None = None  # None leaves it to the response
    shown_at: str = ""
    edited_at: str = ""
    hold: Hold | None = None


def attempt_of(request: HttpRequest) -> Attempt:
    attempt: Attempt = vars(request).setdefault("attempt", Attempt())
    return attempt


def may_save(request: HttpRequest) -> bool:
    """For a whole page, in place of `method == "POST"`: a held form is only shown again."""
    return request.method == "POST" and attempt_of(request).hold is None


def accept(request: HttpRequest, *, shown_at: str = "", edited_at: str = "") -> None:
    """Say that the form was saved, which a redirect says by itself.

    `edited_at` is the address that takes the same fields to change what was just created.
    """
    attempt = attempt_of(request)
    attempt.is_accepted, attempt.shown_at, attempt.edited_at = True, shown_at, edited_at


def decline(request: HttpRequest) -> None:
    """Say that nothing was saved, although the view redirects."""
    attempt_of(request).is_accepted = False


def destination_of(response: HttpResponseBase) -> str:
    return response.get("Location") or response.get("HX-Redirect") or ""


def leaves_the_page(response: HttpResponseBase) -> bool:
    return bool(destination_of(response) or response.get("HX-Refresh"))


def was_accepted(request: HttpRequest, response: HttpResponseBase) -> bool:
    said = attempt_of(request).is_accepted
    return leaves_the_page(response) if said is None else said


def is_from_script(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers or "X-CSRFToken" in request.headers


def new_key() -> str:
    return secrets.token_hex(16)


def digest_of(value: object) -> str:
    written = json.dumps(value, sort_keys=True, default=str)
    return hashlib.blake2b(written.encode(), digest_size=16).hexdigest()


def typed_in(request: HttpRequest) -> dict[str, list[str]]:
    return {
        storable(name): [storable(value) for value in values]
        for name, values in request.POST.lists()
        if name not in BOOKKEEPING
    }


def held(request: HttpRequest, hold: Hold, view: partial[HttpResponseBase]) -> HttpResponseBase:
    """The form stays as it was typed, under a notice that says why."""
    if is_from_script(request):
        context = {"hold": hold, "in_place": "HX-Request" in request.headers, **hold.context}
        notice = render_to_string("saving/_hold.html", context)
        return JsonResponse({"error": hold.reason, "notice": notice}, status=Conflict.status)
    attempt_of(request).hold = hold
    with transaction.atomic():
        response = view()
        if was_accepted(request, response):
            # The view has no form to show, or did not ask `may_save`. This undoes its writes.
            raise Conflict(f"{hold.reason} Go back to find what you typed.")
    response.status_code = Conflict.status
    return response
