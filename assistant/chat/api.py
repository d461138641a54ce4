from django.http import HttpRequest

from assistant.answers.api import CitationOut, citations_out
from assistant.chat.conversations import access_conversation, add_message, latest_conversation
from assistant.chat.exchanges import exchanges
from assistant.chat.replying import write_reply
from campaigns.api.base import Id, Schema, gm_access, new_router
from campaigns.viewpoints import gm_viewpoint
from shards.presenting import ShardOut, shards_out

router = new_router("Chat")


class ChatIn(Schema):
    message: str
    conversation_id: Id | None = None
    new_conversation: bool = False


class ChatOut(Schema):
    reply: str
    captured: list[ShardOut]
    citations: list[CitationOut]
    conversation_id: Id
    notice: str | None


@router.post("/{campaign_id}/chat")
def chat(request: HttpRequest, campaign_id: str, body: ChatIn) -> ChatOut:
    """Carries on the caller's latest conversation, unless the body names another or a new one."""
    access = gm_access(request, campaign_id)
    campaign, conversation = access.campaign, None
    if body.conversation_id is not None:
        conversation = access_conversation(campaign, body.conversation_id)
    elif not body.new_conversation:
        conversation = latest_conversation(campaign, access.user)
    message = add_message(campaign, conversation, body.message, user=access.user)
    write_reply(message)
    [exchange] = exchanges(campaign, [message])
    return ChatOut(
        reply=exchange.reply,
        captured=shards_out(exchange.captured, gm_viewpoint(campaign)),
        citations=citations_out(exchange.answer),
        conversation_id=str(message.conversation_id),
        notice=message.notice or None,
    )
