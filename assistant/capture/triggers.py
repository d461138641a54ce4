"""The phrases by which a GM says "save this", which code obeys whatever a model does."""

import re
from dataclasses import dataclass

from assistant.capture.acts import ASKING, Act
from assistant.capture.candidates import capitalised
from assistant.capture.rules import is_question
from assistant.capture.verdicts import verdict_on
from prose.sentences import sentence_spans, sentences

PHRASE = re.compile(
    r"\b(?:remember (?:this|that)(?: for later)?\b(?!')|remember(?=[:,] )"
    r"|add (?:this|that|it) to (?:the |my |our )?(?:campaign|canon)\b"
    r"|(?:don'?t|do not) forget(?: (?:that|this|about|to)\b(?!'))?"
    r"|save (?:this|that|it) for later\b)",
    re.I,
)
# All that may stand between the start of its clause and a phrase that is an order. After any
# other words it only tells of remembering: "do you remember that", "the elves don't forget".
LEAD_IN = re.compile(
    r"(?:^|[,;:(—–\n]|\s-\s|\b(?=please\b|so\b|but\b)|\b(?=and\s+$)(?P<after_and>))\s*"
    r"(?:(?:ok(?:ay)?|oh|so|and|but|also|now|please|just|hey|yes|yeah|always|do|btw|let'?s"
    r"|(?P<polite>(?:can|could|will|would) you)|you (?:should|must|need to)"
    r"|(?:I (?:want|need)|I'd like) you to|(?:make|be) sure (?:to|you)"
    r"|we (?:should|need to))\s+)*$",
    re.I,
)
TAG = re.compile(
    r"(?:,? please|, (?:ok(?:ay)?|will you|yeah|thanks))\W*$|^ (?:too|for me)\W*$", re.I
)
LONGEST_LEAD_IN = 80


@dataclass(frozen=True)
class Trigger:
    # Empty when the phrase stands alone, and so points at the previous message.
    text: str
    # The rest of the message, which may ask or decide other things.
    rest: str


def find_trigger(message: str) -> Trigger | None:
    plain = message.replace("’", "'")
    for start, end in sentence_spans(plain):
        for phrase in PHRASE.finditer(plain, start, end):
            before = plain[max(start, phrase.start() - LONGEST_LEAD_IN) : phrase.start()]
            lead_in = LEAD_IN.search(before)
            if lead_in is None or _only_reminisces(phrase[0], lead_in, plain[phrase.end() : end]):
                continue
            clause_start = phrase.start() - len(before) + lead_in.start()
            return _split(message[:clause_start], message[phrase.end() :], bool(lead_in["polite"]))
    return None


def _only_reminisces(phrase: str, lead_in: re.Match[str], after: str) -> bool:
    if not phrase.lower().startswith("remember"):
        return False
    if lead_in["after_and"] is not None:  # "Elves live long and remember that war."
        return bool(after.strip(" .!"))
    is_asked = TAG.sub("", after).endswith("?") and not after.startswith(":")
    return is_asked and not lead_in["polite"]


def _split(before: str, after: str, is_polite: bool) -> Trigger:
    is_quoted = after.lstrip().startswith(":") or after.lstrip(" ").startswith("\n")
    ends_sentence = bool(re.match(r"[.!?]", TAG.sub(".", after.partition("\n")[0][:20])))
    after = after.lstrip(" \t\n:,;.!?—–").removeprefix("- ") if not is_quoted else after
    after = after.strip().removeprefix(":").strip()
    cut = len(after)
    if not (is_quoted and "\n" in after):
        # All that follows is saved, but for the questions at its end, which want an answer.
        for start, end in reversed(sentence_spans(after)[0 if ends_sentence else 1 :]):
            if not after[start:end].endswith("?"):
                break
            cut = start
    text, rest = TAG.sub("", after[:cut]).strip(), after[cut:]
    if is_polite and not is_quoted:
        text = text.removesuffix("?")
    said_before = " ".join(filter(_says_something, sentences(before))).rstrip(",;:(—– ")
    if said_before and (ends_sentence or not sentences(text)):
        return Trigger(capitalised(said_before), after)
    return Trigger(capitalised(text) if sentences(text) else "", f"{before.strip()} {rest}".strip())


def _says_something(sentence: str) -> bool:
    if len(sentence.split()) < 3 or is_question(sentence):
        return False
    verdict = verdict_on(sentence, may_parse=False)
    return not verdict.is_likely(*ASKING, Act.LIKING, Act.COURTESY)
