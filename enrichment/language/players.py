"""The people at the table, whom session notes name beside their characters."""

import re
from collections.abc import Callable, Iterator, Sequence

from enrichment.language.meanings import meaning_of
from enrichment.text.sentences import Sentence
from prose.names import loose_key

NAME = r"[^\W\d_a-z][\w'-]{0,30}(?: [^\W\d_a-z][\w'-]{0,30}){0,2}"
# "Players:", "| DM |", or a heading.
LABEL = re.compile(r"(?:\| )?([^\W\d_]+(?: [^\W\d_]+){0,2}) ?(?::|\||$)")
SEAT = re.compile(rf"({NAME})(?:(?: \(| as | playing |: | [-–—] | ?/ ?)({NAME})\)?)?\.?")
# In brackets, and no name: "(late)". A sentence may end before its bracket closes.
REMARK = re.compile(rf" ?\((?!{NAME}\))[^()]*\)?")
SAID_OUTRIGHT = re.compile(
    rf"played by ({NAME})|({NAME})'s (?:new |old )?(?:PC|character sheet)\b"
    rf"|({NAME})(?=(?:'s (?:new |old )?character,?| (?:plays|is playing)) [A-Z])"
)


def players_in(sentences: Sequence[Sentence], is_known: Callable[[str], bool]) -> set[str]:
    """The keys of their names, from lists such as "Players: Ana (Tam)" and "played by Ana"."""
    names = [
        match[1] or match[2] or match[3]
        for sentence in sentences
        for match in SAID_OUTRIGHT.finditer(sentence.text)
    ]
    for label, seats in _rosters(sentences):
        pairs = [seat for seat in seats if seat[1]]
        if any(is_known(first) for first, _ in pairs):
            # "Tam (Ana)" has a player in brackets, but "Tam (Rogue)" loses nothing by it.
            names += [second for _, second in pairs]
        elif any(is_known(second) for _, second in pairs):
            names += [first for first, _ in pairs]
        elif label == "table" and not any(is_known(first) for first, _ in seats):
            names += [first for first, _ in seats]
    return set(map(loose_key, names))


def _rosters(sentences: Sequence[Sentence]) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """What each label means, with the names on its line or else in the lines under it.

    One that means `party` may as well list characters, so only a pair tells anything.
    """
    for at, sentence in enumerate(sentences):
        if label := LABEL.match(sentence.text):
            seats = _seats(sentence.text[label.end() :].strip(" |"))
            for below in [] if seats else sentences[at + 1 : at + 13]:
                if below.heading or not (more := _seats(below.text)):
                    break
                seats += more
            if seats and (meaning := meaning_of(label[1])) in ("table", "party"):
                yield meaning, seats


def _seats(line: str) -> list[tuple[str, str]]:
    """Nothing, unless the line is a list of names and no more."""
    items = re.split(r",? and |[,;&] ?", REMARK.sub("", line))
    seats = [SEAT.fullmatch(item.strip()) for item in items]
    return [(seat[1], seat[2] or "") for seat in seats if seat] if all(seats) else []
