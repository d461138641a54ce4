"""A session retold by a chat model, with each sentence traced to what happened."""

from collections.abc import Iterator
from dataclasses import replace

from assistant.answers.answer import MARK, Answer
from assistant.answers.asking import answers
from assistant.answers.retrieval import retold
from assistant.prep.accounts import account_of
from campaigns.viewpoints import Viewpoint

# A model is given more than would be quoted, and does the shortening itself.
WORDS_FOR_A_MODEL = 900
RETELL = (
    "Retell what happened, in order, as one or two short paragraphs to be read aloud. "
    "Write in the language of the passages."
)


def in_prose(viewpoint: Viewpoint, session: int) -> Iterator[Answer]:
    """As it grows. If the model fails, or cannot be traced to canon, the last is of quotes."""
    lines = account_of(viewpoint, session, WORDS_FOR_A_MODEL).lines
    retrieved = retold(viewpoint, RETELL, lines)
    brief = retold(viewpoint, RETELL, account_of(viewpoint, session).lines)
    return answers(replace(retrieved, quotes=brief.quotes))


def backed_text(answer: Answer) -> str:
    """A model's prose as Markdown, without the sentences that canon does not back."""
    return MARK.sub("", "\n\n".join(it.text for it in answer.parts if it.kind == "cited"))
