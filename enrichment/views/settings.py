from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaigns.limits import parse_id
from campaigns.models import Campaign
from campaigns.pages import Visit, gm_page
from campaigns.saving.attempts import may_save
from campaigns.saving.edits import Saved, edits
from campaigns.usage.settings import chat_config
from enrichment.budgets import budgets_of, change_budgets
from enrichment.cleanup import merge_stray_types, merged_in_words
from enrichment.forms import BudgetsForm, CleanupForm
from enrichment.rates import acceptance_rates
from enrichment.undoing_cleanup import latest_cleanup, undo_cleanup


def _saved_budgets(campaign: Campaign) -> Saved:
    saved = budgets_of(campaign)
    return Saved.in_form(BudgetsForm(initial=saved.budgets | {"enabled": saved.enabled}))


@gm_page
@edits(_saved_budgets)
def budgets(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = BudgetsForm(request.POST or None, initial=dict(_saved_budgets(visit.campaign).values))
    if may_save(request) and form.is_valid():
        enabled = form.cleaned_data.pop("enabled")
        change_budgets(visit.campaign, enabled=enabled, budgets=form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("enrichment-settings", visit.campaign.pk)
    context = {"form": form, "has_model": chat_config() is not None}
    return render(request, "enrichment/settings.html", context)


@gm_page
def cleanup(request: HttpRequest, visit: Visit) -> HttpResponse:
    form = CleanupForm(visit.campaign, request.POST or None)
    if form.is_valid():
        moved = merge_stray_types(visit.campaign, form.choices(), gm=visit.user)
        messages.success(request, merged_in_words(len(form.choices()), moved))
        return redirect("cleanup-types", visit.campaign.pk)
    context = {"form": form, "cleanup": latest_cleanup(visit.campaign)}
    return render(request, "enrichment/cleanup.html", context)


@require_POST
@gm_page
def undo(request: HttpRequest, visit: Visit) -> HttpResponse:
    undone = undo_cleanup(visit.campaign, gm=visit.user, only=parse_id(request.POST.get("cleanup")))
    messages.success(request, f"Brought back {undone}.")
    return redirect("cleanup-types", visit.campaign.pk)


@gm_page
def rates(request: HttpRequest, visit: Visit) -> HttpResponse:
    return render(request, "enrichment/_rates.html", {"rates": acceptance_rates(visit.campaign)})
