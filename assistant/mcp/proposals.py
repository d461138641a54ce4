"""A statement from an AI client. It waits for review like any other candidate."""

from django.utils.text import Truncator

from campaigns.access import Access
from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput
from campaigns.limits import checked_line, checked_text
from campaigns.notifications import notify
from campaigns.sources import inbox_source
from enrichment.proposing import TEXT_CHARACTERS
from knowledge.members.notes import send_note
from prose.sameness import cut_hash
from shards.models import Status
from shards.staging import shards_for_review
from shards.store import NewShard, add_shards

OUTCOMES: dict[str, str] = {
    Status.STAGING: "waiting for the GM's review",
    Status.APPROVED: "already canon",
    Status.REJECTED: "rejected by the GM before",
}


def propose_statement(access: Access, title: str, text: str) -> str:
    """Returns what became of it. Only a GM learns that it is a repeat."""
    campaign = access.campaign
    text = checked_text(text, what="The text", limit=TEXT_CHARACTERS).strip()
    if not text:
        raise BadInput("The text is empty.")
    if not access.is_gm:
        send_note(campaign, access.user, f"{title}\n\n{text}")
        return OUTCOMES[Status.STAGING]
    title = checked_line(title.strip() or Truncator(text).chars(60), what="The title")
    with changing_canon(campaign):
        shard = shards_for_review(campaign).filter(content__cut_hash=cut_hash(text)).first()
        if shard is None:
            inbox = inbox_source(campaign, "proposed through MCP", title="Proposed by an AI client")
            [shard] = add_shards(campaign, [NewShard(title=title, text=text, source=inbox)])
            if shard.status == Status.STAGING:
                notify(campaign, f"New shard ready for review: {title}")
    return OUTCOMES[shard.status]
