"""Autosaved drafts. Each save replaces only the draft that its own tab last knew."""

from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from campaigns.limits import checked_text, storable
from campaigns.models import Campaign, Draft, Source


def drafts_by(campaign: Campaign | None, user: User) -> QuerySet[Draft]:
    """With no campaign, those of the forms that are outside any."""
    return Draft.objects.by(user).filter(campaign=campaign).order_by("-id")


@transaction.atomic
def save_draft(
    campaign: Campaign | None,
    user: User,
    *,
    source: Source | None,
    slot: str,
    title: str,
    text: str,
    based_on: int,
    replaces: int,
    address: str = "",
    fields: Mapping[str, list[str]] | None = None,
    tab: str = "",
) -> Draft:
    discard_draft(campaign, user, replaces, tab=tab)
    return Draft.objects.create(
        campaign=campaign,
        user=user,
        source=source,
        slot=slot,
        address=address,
        tab=tab,
        title=storable(title)[:255],
        text=checked_text(text, what="The text"),
        fields=dict(fields or {}),
        based_on=min(based_on, source.version) if source else 0,
    )


def discard_draft(campaign: Campaign | None, user: User, draft_id: int, *, tab: str = "") -> None:
    """Also what `tab` has written since, of which its page may not have heard."""
    drafts = drafts_by(campaign, user) if campaign else Draft.objects.by(user)
    drafts.filter(Q(pk=draft_id) | Q(tab=tab) if tab else Q(pk=draft_id)).delete()


def fields_of(draft: Draft) -> dict[str, list[str]]:
    """All that the form held, by the names of its fields."""
    columns = {"title": draft.title, "text": draft.text, "based_on": str(draft.based_on)}
    return {name: [value] for name, value in columns.items()} | draft.fields
