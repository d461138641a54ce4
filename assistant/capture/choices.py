"""Turning "let's go with idea 3" into the third idea's own words."""

import re
from collections.abc import Iterable

from assistant.capture import cues
from assistant.capture.candidates import DECIDED, IMPLIED, Candidate, title_for
from assistant.capture.rules import is_statement
from prose.sentences import sentences

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
NOUN = r"(?:idea|option|plot|hook|suggestion|choice|pitch|number)"
REFERENCE = re.compile(
    rf"(?:\b{NOUN}\s*(?:number |no\. ?)?#?|#|\bwith (?=\d\d?\W*$))"
    rf"(?P<number>\d\d?|{'|'.join(CARDINALS)})\b"
    rf"|\b(?P<ordinal>{'|'.join(ORDINALS)}|last) (?:one|{NOUN})\b",
    re.I,
)
CHOOSING = cues.any_of(r"go(?:ing)? with|(?:I|we)(?:'ll)? (?:take|pick|choose|use|want)|it is|^use")
LIKING = cues.any_of(r"I (?:really )?(?:like|love|prefer)|(?:sounds|is) (?:good|great|perfect)")
REFUSING = cues.any_of(r"not|don'?t|never|except|scrap|drop|skip")
ITEM = re.compile(
    rf"^[>#* ]{{0,6}}(?:{NOUN}\s*#?(?P<named>\d\d?)\b|(?P<bare>\d\d?)[.):])[.):*\s—–-]*",
    re.I | re.M,
)
INLINE_ITEM = re.compile(rf"(?<=[.:;!?] )(?=(?:{NOUN} ?#?\d\d?[.):]|\d[.)]) )", re.I)


def chosen_idea(message: str, replies: Iterable[str]) -> Candidate | None:
    """The idea that a message picks by number, from the latest reply that lists any."""
    for sentence in sentences(message.replace("’", "'")):
        reference = REFERENCE.search(sentence)
        if not reference or REFUSING.search(sentence[: reference.start()]):
            continue
        is_decided = cues.DECISION.search(sentence) or CHOOSING.search(sentence)
        # The words that name an idea would otherwise count as talk about the chat.
        if not is_statement(REFERENCE.sub("it", sentence).replace("your", "the")):
            continue
        if is_decided or LIKING.search(sentence):
            ideas: dict[int, str] = next(filter(None, map(numbered_ideas, replies)), {})
            if text := ideas.get(_number(reference, max(ideas, default=0))):
                confidence = DECIDED if is_decided else IMPLIED
                return Candidate(
                    "plot_decision", title_for("plot_decision", text), text, confidence
                )
    return None


def numbered_ideas(reply: str) -> dict[int, str]:
    if len(ITEM.findall(reply)) < 2:
        reply = INLINE_ITEM.sub("\n", reply)
    starts: list[re.Match[str]] = []
    for item in ITEM.finditer(reply):
        is_nested = starts and (item[0].startswith("  ") or (starts[0]["named"] and item["bare"]))
        if int(item["named"] or item["bare"]) == len(starts) + 1 and not is_nested:
            starts.append(item)
    ends = [*(item.start() for item in starts[1:]), len(reply)]
    texts = [reply[item.end() : end].strip() for item, end in zip(starts, ends, strict=False)]
    if len(texts) > 1:
        # The last idea runs on into the reply's closing words. It is as long as the others are.
        paragraphs = max(text.count("\n\n") for text in texts[:-1]) + 1
        texts[-1] = "\n\n".join(texts[-1].split("\n\n")[:paragraphs])
    return {
        number: re.sub(r"\*\*|^> ?", "", text, flags=re.M) for number, text in enumerate(texts, 1)
    }


def _number(reference: re.Match[str], last: int) -> int:
    word = (reference["number"] or reference["ordinal"]).lower()
    if word.isdecimal():
        return int(word)
    return last if word == "last" else (ORDINALS if word in ORDINALS else CARDINALS).index(word) + 1
