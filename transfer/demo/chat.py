"""The demo's conversation. The rules reply, so that a sample spends no model's tokens."""

from assistant.chat.conversations import add_message
from assistant.chat.replying import write_reply
from transfer.demo.parts import Demo, read_data


def add_conversation(demo: Demo) -> None:
    conversation = None
    for text in read_data("chat")["messages"]:
        message = add_message(demo.campaign, conversation, text, user=demo.gm)
        write_reply(message, use_model=False)
        conversation = message.conversation
