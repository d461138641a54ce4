"""A model's courtesies claim nothing about the campaign, so they are not marked as inventions."""

import re
from dataclasses import replace

from assistant.answers.answer import Answer, Part
from assistant.answers.grounding import NAME_OR_NUMBER
from assistant.capture.rules import is_pleasantry, is_small_talk
from knowledge.directory import Directory
from prose.sentences import sentences
from prose.stems import stems

LONGEST_COURTESY = 100
_OF_THE_TWO_TALKING = re.compile(r"\b(?:I|me|you)\b")


def with_small_talk_unmarked(answer: Answer, message: str, directory: Directory) -> Answer:
    """What names anyone, or gives a number, stays marked whatever it replies to."""
    is_chatting = all(is_small_talk(it) or _is_to_us(it) for it in sentences(message))

    def is_courtesy(part: Part) -> bool:
        text = part.text
        if part.kind != "invented" or NAME_OR_NUMBER.search(text) or directory.mentions(text):
            return False
        is_aside = len(text) <= LONGEST_COURTESY and all(
            is_pleasantry(it) or _OF_THE_TWO_TALKING.search(it) for it in sentences(text)
        )
        return is_chatting or (is_aside and bool(answer.citations))

    parts = [replace(it, kind="remark") if is_courtesy(it) else it for it in answer.parts]
    return replace(answer, parts=parts)


def _is_to_us(message: str) -> bool:
    """As "How are you?" is, and "Who is she?" is not."""
    return not stems(message) and bool(_OF_THE_TWO_TALKING.search(message))
