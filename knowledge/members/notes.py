"""A player's note to the GM. It waits for review like any other candidate."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from campaigns.errors import BadInput, TooMany
from campaigns.limits import checked_text
from campaigns.models import Campaign, Notification
from campaigns.notifications import notify
from campaigns.sources import inbox_source
from shards.store import NewShard, add_shards

NOTE_CHARACTERS = 5_000
NOTES_AN_HOUR = 30


@transaction.atomic
def send_note(campaign: Campaign, user: User, text: str) -> None:
    """Returns nothing: even that the text is a duplicate would tell the player something."""
    text = checked_text(text, what="The note", limit=NOTE_CHARACTERS).strip()
    if not text:
        raise BadInput("The note is empty.")
    news = f"{user.username} sent you a note."
    hour_ago = timezone.now() - timedelta(hours=1)
    sent = Notification.objects.of(campaign).filter(text=news, created_at__gt=hour_ago)
    if sent.count() >= NOTES_AN_HOUR:
        raise TooMany(f"You can send {NOTES_AN_HOUR} notes an hour. Keep this one for later.")
    source = inbox_source(campaign, "notes from players", title="Notes from players")
    add_shards(campaign, [NewShard(title=f"Note from {user.username}", text=text, source=source)])
    notify(campaign, news)
