"""What a GM can be doing with a sentence in chat."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum


class Act(StrEnum):
    DECIDED = "decided"  # I've decided that the abbot dies.
    IMPLIED = "implied"  # The abbot is secretly a changeling.
    INFERRED = "inferred"  # The abbot keeps bees.
    DICTATION = "dictation"  # Jot down that the abbot keeps bees.
    SAVE = "save"  # Jot that down.
    CHOICE = "choice"  # Let's go with that.
    LIKING = "liking"  # I like the second one.
    QUESTION = "question"
    REQUEST = "request"
    MAYBE = "maybe"
    LIFE = "life"  # Sam can't come on Friday.
    COURTESY = "courtesy"
    REMARK = "remark"  # That's not what I meant.


STATING = (Act.DECIDED, Act.DICTATION, Act.IMPLIED, Act.INFERRED)
ASKING = (Act.QUESTION, Act.REQUEST)
ADOPTING = (Act.CHOICE, Act.LIKING)
LIKELY = 0.5


@dataclass(frozen=True)
class Verdict:
    chances: Mapping[str, float]

    def chance(self, *acts: Act) -> float:
        return sum(self.chances.get(act, 0) for act in acts)

    def is_likely(self, *acts: Act) -> bool:
        return self.chance(*acts) > LIKELY

    def likeliest(self, *acts: Act) -> Act:
        return max(acts, key=self.chance)
