"""A description suggestion is a patch, applied to the description as it stands when accepted."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

CONTEXT_WORDS = 30
MOST_WORDS_COMPARED = 600


class Difference(NamedTuple):
    kind: str  # same, removed or added
    text: str


def patched(description: str, text: str, replaces: str) -> str:
    """If what `text` was to replace has been edited since, the edit stays and `text` is added."""
    if replaces and replaces in description:
        return description.replace(replaces, text, 1)
    if not description.strip():
        return text
    last_line = description.rstrip().rpartition("\n")[2]
    is_plain_sentence = last_line[-1] in '.!?。”"' and last_line[0].isalnum()
    return description.rstrip() + (" " if is_plain_sentence else "\n\n") + text


def changes(old: str, new: str) -> list[Difference]:
    """Word by word, with long unchanged stretches shortened."""
    before, after = re.findall(r"\s*\S+", old), re.findall(r"\s*\S+", new)
    matcher = SequenceMatcher(None, before, after, autojunk=len(after) > MOST_WORDS_COMPARED)
    found = []
    for tag, start, end, new_start, new_end in matcher.get_opcodes():
        gone, come = before[start:end], after[new_start:new_end]
        if tag == "equal":
            if len(gone) > 2 * CONTEXT_WORDS:
                gone[CONTEXT_WORDS:-CONTEXT_WORDS] = [" …"]
            found.append(Difference("same", "".join(gone)))
        else:
            found += [Difference("removed", "".join(gone)), Difference("added", "".join(come))]
    return [change for change in found if change.text]
