"""What the wiki's pages share."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaigns.errors import BadInput, Conflict, TooLarge
from campaigns.pages import Visit


def wiki_page(request: HttpRequest, visit: Visit, template: str, **context: Any) -> HttpResponse:
    """A GM who is viewing as someone else gets that viewpoint's page, with no controls."""
    can_edit = visit.is_gm and visit.viewpoint.is_gm
    return render(request, f"wiki/{template}.html", {"can_edit": can_edit, **context})


def submitted(form: forms.Form, act: Callable[[dict[str, Any]], object]) -> bool:
    """Act on a valid form. A refusal becomes the form's error, so that nothing typed is lost."""
    if form.is_valid():
        try:
            act(form.cleaned_data)
        except (BadInput, Conflict, TooLarge) as refusal:
            form.add_error(None, str(refusal))
    return form.is_valid()
