"""The list of campaigns, and one campaign's settings."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import lifecycle
from campaigns.access import memberships
from campaigns.languages import LANGUAGE_CHOICES
from campaigns.models import Campaign
from campaigns.pages import UserRequest, Visit, gm_page
from campaigns.saving.attempts import accept, may_save
from campaigns.saving.edits import Saved, edits
from campaigns.saving.once import creates


class CampaignForm(forms.Form):
    name = forms.CharField(max_length=200)
    description = forms.CharField(
        required=False,
        max_length=lifecycle.DESCRIPTION_CHARACTERS,
        widget=forms.Textarea({"rows": 3}),
        help_text="The pitch in a few lines. It becomes canon at once.",
    )
    language = forms.ChoiceField(
        choices=LANGUAGE_CHOICES, initial="en", help_text="Search matches its word endings."
    )


@creates
def home(request: UserRequest) -> HttpResponse:
    form = CampaignForm(request.POST or None)
    if may_save(request) and form.is_valid():
        campaign = lifecycle.create_campaign(request.user, **form.cleaned_data)
        accept(request, edited_at=reverse("settings", args=[campaign.pk]))
        return redirect(campaign)
    context = {"form": form, "members": list(memberships(request.user))}
    return render(request, "campaigns/home.html", context)


def _saved_settings(campaign: Campaign) -> Saved:
    return Saved(Campaign.objects.values(*CampaignForm.base_fields).get(pk=campaign.pk))


@gm_page
@edits(_saved_settings)
def settings(request: HttpRequest, visit: Visit) -> HttpResponse:
    current = {field: getattr(visit.campaign, field) for field in CampaignForm.base_fields}
    form = CampaignForm(request.POST or None, initial=current)
    if may_save(request) and form.is_valid():
        lifecycle.update_campaign(visit.campaign, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("settings", visit.campaign.pk)
    return render(request, "campaigns/settings.html", {"form": form})


@gm_page
@require_POST
def delete(request: HttpRequest, visit: Visit) -> HttpResponse:
    campaign = visit.campaign
    if request.POST.get("name", "").split() != campaign.name.split():
        messages.error(request, "That is not this campaign's name, so nothing was deleted.")
        return redirect("settings", campaign.pk)
    lifecycle.delete_campaign(campaign)
    messages.success(request, f"Deleted {campaign.name}.")
    return redirect("home")
