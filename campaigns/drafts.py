"""Autosaved drafts. Each save replaces only the draft that its own tab last knew."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from campaigns.limits import checked_text, storable
from campaigns.models import Campaign, Draft, Source


def drafts_by(campaign: Campaign, user: User) -> QuerySet[Draft]:
    return Draft.objects.of(campaign).filter(user=user).order_by("-id")


@transaction.atomic
def save_draft(
    campaign: Campaign,
    user: User,
    *,
    source: Source | None,
    slot: str,
    title: str,
    text: str,
    based_on: int,
    replaces: int,
) -> Draft:
    discard_draft(campaign, user, replaces)
    return Draft.objects.create(
        campaign=campaign,
        user=user,
        source=source,
        slot=slot,
        title=storable(title)[:255],
        text=checked_text(text, what="The text"),
        based_on=min(based_on, source.version) if source else 0,
    )


def discard_draft(campaign: Campaign, user: User, draft_id: int) -> None:
    drafts_by(campaign, user).filter(pk=draft_id).delete()
