"""Something said in a conversation that may deserve a place in canon."""

import re
import textwrap
from dataclasses import dataclass
from typing import Literal

ContextType = Literal["plot_decision", "theme_preference", "world_building", "house_rule"]

DECIDED = 0.95
IMPLIED = 0.9
INFERRED = 0.75
LOWEST_KEPT = 0.7

LABELS: dict[ContextType, str] = {
    "plot_decision": "Plot",
    "theme_preference": "Themes",
    "world_building": "World",
    "house_rule": "House rule",
}
PREAMBLE = re.compile(
    r"^(?:(?:ok(?:ay)?|so|well|yeah|right|also|and|(?:house|new) rule|from now on|for the record"
    r"|(?:in|at) (?:my|this|our) \w+|I(?: have|'ve) decided(?: that| on| to)?"
    r"|I(?:'m| am) (?:planning|running)|I (?:want|prefer)|let'?s go with"
    r"|it'?s canon(?: now| that)?)\b\W*)+",
    re.I,
)
# An idea often has a name of its own: "The Salt Road: a caravan vanishes".
HEADING = re.compile(r"((?:\S+ ){0,5}[A-Z]\S*?)(?::| [-–—]) ")


@dataclass(frozen=True)
class Candidate:
    context_type: ContextType
    title: str
    text: str
    confidence: float
    # The GM asked for this to be saved, in so many words.
    is_requested: bool = False


def title_for(context_type: ContextType, text: str) -> str:
    """Its kind and its first few words."""
    first_line = text.strip().partition("\n")[0].replace("’", "'")
    gist = PREAMBLE.sub("", re.sub(r"[*_#`]", "", first_line)) or first_line
    if heading := HEADING.match(gist):
        return f"{LABELS[context_type]}: {capitalised(heading[1])}"
    gist = textwrap.shorten(gist, 60, placeholder="…").strip("…") or gist[:60]
    is_whole = first_line.rstrip(".! ").endswith(gist.rstrip(".! ")[-20:])
    return f"{LABELS[context_type]}: {capitalised(gist.rstrip('.!,;: '))}{'' if is_whole else '…'}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
