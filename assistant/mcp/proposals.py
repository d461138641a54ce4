"""A statement from an AI client. It waits for review like any other candidate."""

from django.utils.text import Truncator

from campaigns.access import Access
from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput
from campaigns.limits import checked_line, checked_text
from campaigns.sources import inbox_source
from enrichment.neighbours.staging import stage_statement
from enrichment.proposing import TEXT_CHARACTERS
from knowledge.members.notes import send_note
from shards.models import Status
from shards.store import NewShard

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
        inbox = inbox_source(campaign, "proposed through MCP", title="Proposed by an AI client")
        shard, _ = stage_statement(campaign, NewShard(title=title, text=text, source=inbox))
    return OUTCOMES[shard.status]
