"""The few English phrases that stand in for the heads until their model has been downloaded."""

import re

from assistant.capture.acts import Act


def any_of(phrases: str, *, at_start: bool = False) -> re.Pattern[str]:
    """A pattern for whole words, from alternatives parted by `|` or by lines."""
    choices = "|".join(line.strip() for line in phrases.strip().splitlines())
    return re.compile(rf"{'^' if at_start else ''}(?<!\w)(?:{choices})(?![\w'])", re.I)


FILLER = re.compile(r"^(?:(?:ok(?:ay)?|so|well|yeah|right|oh|and|also|great|please)\b\W+)+", re.I)
QUESTION = any_of(
    r"(?:who|what|where|when|why|how|which)(?:'s)?|is|are|was|do|does|did|can|could|should",
    at_start=True,
)
REQUEST = any_of(r"give|tell|write|list|describe|show|suggest|summari[sz]e", at_start=True)
HEDGE = any_of(r"maybe|perhaps|might|not sure")
PLEASANTRY = any_of(r"thanks|thank you|hello|hi|ok(?:ay)?|good morning", at_start=True)
CHOOSING = any_of(r"go(?:ing)? with|I(?:'ll)? (?:take|pick|choose)")
LIKING = any_of(r"I (?:like|love)")
HOUSE_RULE = any_of(r"house rule|(?:in|at) (?:my|our) (?:games?|table)")
MY_WORLD = any_of(r"in (?:my|this|our) (?:world|setting)")
TASTE = any_of(r"I(?: want|'m planning|'m running) an? [\w -]+ campaign")
DECISION = any_of(r"I(?:'ve| have)? decided|it's canon")
# Two capitals together, or one inside a sentence.
NAME = re.compile(r"^(?!The |An? |My )[A-Z][a-z]+ [A-Z][a-z]|(?<=[a-z,] )[A-Z][a-z]{2}")

# The first that fits counts.
_ACTS = {
    QUESTION: Act.QUESTION,
    REQUEST: Act.REQUEST,
    HEDGE: Act.MAYBE,
    CHOOSING: Act.CHOICE,
    HOUSE_RULE: Act.DECIDED,
    TASTE: Act.DECIDED,
    DECISION: Act.DECIDED,
    MY_WORLD: Act.IMPLIED,
    LIKING: Act.LIKING,
    PLEASANTRY: Act.COURTESY,
}
_TOPICS = {HOUSE_RULE: "rule", TASTE: "theme", DECISION: "plot"}


def act_by_cue(text: str, language: str) -> Act:
    text = FILLER.sub("", text)
    # In a language without cues, naming something is the only sign of a fact.
    otherwise = Act.INFERRED if language != "en" and NAME.search(text) else Act.REMARK
    return next((act for cue, act in _ACTS.items() if cue.search(text)), otherwise)


def topic_by_cue(text: str) -> str:
    return next((topic for cue, topic in _TOPICS.items() if cue.search(text)), "world")
