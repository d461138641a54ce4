"""A sentence with its names, and the pronouns that clearly stand for one, replaced by slots.

In "Mirelle hired Old Tam." the patterns see "⟦0⟧ hired ⟦1⟧.", whatever the names look like.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.findings import Named
from enrichment.language.lexicon import TITLES, kind_of_noun
from enrichment.text.sentences import Sentence
from prose.words import words_of

SLOT = r"⟦\d+⟧"
THE_SLOT = rf"(?:[Tt]he )?{SLOT}"
SLOTS = rf"{THE_SLOT}(?:(?:, |,? and ){THE_SLOT}){{0,5}}"
# Where a clause's subject can stand: at the start, or after a comma or a conjunction.
CLAUSE_START = (
    r"(?:^[\"“(]?|(?<=[,;:] )|(?<= and )|(?<= but )|(?<= then )|(?<= that )|(?<= when )|"
    r"(?<= where )|(?<=Then )|(?<=Later )|(?<=But )|(?<=And )|"
    r"(?<=So )|(?<=[Tt]urns out )|(?<= named ))"
)
# Between a subject and its verb: "Mirelle, a smuggler from the south, hired them".
ASIDE = r"(?:, (?:an?|the|his|her|their|who|⟦\d+⟧'s) [^,;.]{2,70},| \([^()]{2,60}\))?"
PRONOUN = re.compile(r"(?:^|(?<=, )|(?<=that )|(?<=but )|(?<=and ))(?:[Ss]he|[Hh]e)\b(?!')")
TITLE_BEFORE = re.compile(r"\b([A-Z][a-z]+)\.? $")


@dataclass(frozen=True, slots=True)
class Reading:
    sentence: Sentence
    text: str
    slots: list[Named]
    spellings: list[str]

    def named(self, part: str) -> list[Named]:
        return list(dict.fromkeys(self.slots[int(n)] for n in re.findall(r"⟦(\d+)⟧", part)))

    def spell(self, part: str) -> str:
        """The words of a part of `text` again, with a name where a pronoun stood."""
        return re.sub(r"⟦(\d+)⟧", lambda slot: self.spellings[int(slot[1])], part)

    @property
    def topic(self) -> Named | None:
        """Who a "she" in the next sentence must be."""
        people = [named for named in self.named(self.text) if named.kind == "character"]
        if len(people) == 1 and re.match(rf"{SLOT}(?!'s| and)", self.text):
            return people[0] if people[0] == self.slots[0] else None
        strangers = re.sub(
            r"(?<=⟧)(?:,| is| was| \()[^,.]*|\w+(?: named| called)? ⟦", "", self.text
        )
        has_stranger = any(kind_of_noun(word) == "character" for word in words_of(strangers))
        return people[0] if len(people) == 1 and not has_stranger else None


def readings(briefing: Briefing) -> Iterator[Reading]:
    for excerpt in briefing.batch:
        topic = None
        for sentence in excerpt.lead_in + excerpt.sentences:
            reading = read(sentence, briefing.cast, topic)
            topic = reading.topic
            if not sentence.heading and sentence.position >= excerpt.sentences[0].position:
                yield reading


def read(sentence: Sentence, cast: Cast, topic: Named | None = None) -> Reading:
    text = sentence.text.replace("⟦", "[").replace("⟧", "]")
    spans = [(start, end, named, text[start:end]) for start, end, named in cast.mentions(text)]
    pronoun = PRONOUN.search(text)
    if pronoun and topic and '"' not in text[: pronoun.start()]:
        earlier = [named for start, _, named, _ in spans if start < pronoun.start()]
        if not any(named.kind == "character" for named in earlier):
            spans = sorted([*spans, (*pronoun.span(), topic, topic.name)], key=lambda s: s[0])
    slots: list[Named] = []
    pieces, spellings, done = [], [], 0
    for start, end, named, spelling in spans:
        title = TITLE_BEFORE.search(text[done:start])
        if title and title[1].lower() in TITLES:
            start, spelling = start - len(title[0]), title[0] + spelling
        pieces.append(f"{text[done:start]}⟦{len(slots)}⟧")
        slots.append(named)
        spellings.append(spelling)
        done = end
    return Reading(sentence, "".join(pieces) + text[done:], slots, spellings)
