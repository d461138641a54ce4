import json
import shutil
import sys
from pathlib import Path
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from campaigns.limits import parse_id
from campaigns.models import Token
from campaigns.pages import Visit, gm_page, go_to
from campaigns.saving.attempts import accept, may_save
from campaigns.saving.once import creates
from knowledge.directory import Directory, directory_of
from knowledge.models import EntityKind
from knowledge.tokens.actions import EVERY_CAMPAIGN, issue_token, revoke_token, tokens_of


class TokenForm(forms.Form):
    name = forms.CharField(max_length=200, help_text="What it is for, so that you know it later.")
    reach = forms.ChoiceField(label="It opens")

    def __init__(self, data: Any, directory: Directory) -> None:
        super().__init__(data)
        characters = [
            (it.id, f"As {it.name}") for it in directory if it.kind == EntityKind.CHARACTER
        ]
        self.fields["reach"].choices = [  # type: ignore[attr-defined]
            ("gm", "This campaign, as the GM"),
            ("party", "This campaign, as the party"),
            (EVERY_CAMPAIGN, "All your campaigns"),
            *([("This campaign, as a character", characters)] if characters else []),
        ]


@never_cache
@gm_page
@creates
def tokens(request: HttpRequest, visit: Visit) -> HttpResponse:
    directory = directory_of(visit.viewpoint)
    form, context = TokenForm(request.POST or None, directory), {}
    if may_save(request) and form.is_valid():
        secret = issue_token(visit.access, **form.cleaned_data)
        accept(request, shown_at=request.path)
        form = TokenForm(None, directory)
        context = {"secret": secret, "client_settings": _client_settings(visit, secret)}
    listed = [(token, _reach(token, directory)) for token in tokens_of(visit.user)]
    return render(request, "tokens/tokens.html", {**context, "form": form, "tokens": listed})


@gm_page
@require_POST
def revoke(request: HttpRequest, visit: Visit, token_id: int) -> HttpResponse:
    revoke_token(visit.user, parse_id(token_id))
    messages.success(request, "Revoked. Whatever used that token is shut out from now on.")
    return go_to(request, "tokens", visit.campaign.pk)


def _reach(token: Token, directory: Directory) -> str:
    where = token.campaign.name if token.campaign else "All your campaigns"
    if not token.viewpoint:
        return where
    who = directory.get(parse_id(token.viewpoint)) or "a character"
    return f"{where}, as {'the party' if token.viewpoint == 'party' else who}"


def _client_settings(visit: Visit, secret: str) -> str:
    """A client starts the command without the user's PATH. Only the owner is told our paths."""
    command, environment = "canonkeep", {"CANONKEEP_TOKEN": secret}
    if visit.user.is_superuser:
        command = shutil.which(command, path=Path(sys.executable).parent) or command
        environment["CANONKEEP_HOME"] = str(settings.CANONKEEP_HOME)
    server = {"command": command, "args": ["mcp"], "env": environment}
    return json.dumps({"mcpServers": {"canonkeep": server}}, indent=2, ensure_ascii=False)
