"""Capture with no chat model. It prefers missing a statement to staging chatter."""

import re
from dataclasses import replace

from assistant.capture.acts import ASKING, STATING, Act
from assistant.capture.candidates import (
    DECIDED,
    IMPLIED,
    INFERRED,
    Candidate,
    ContextType,
    title_for,
)
from assistant.capture.verdicts import topic_of, verdict_on
from prose.sentences import sentences
from prose.words import CONJUNCTIONS, PRONOUNS, words_of

FEWEST_WORDS = 3
UNMARKED_QUESTION = re.compile(r"(?:who|whose|what|which|where|why|how)\b[^.!]*$", re.I)
# A possible statement may carry on another. A sure one is not flagged for that reason.
POSSIBLE, WORTH_STAGING, SURE = 0.3, 0.55, 0.7
CONFIDENCES = {
    Act.DECIDED: DECIDED,
    Act.DICTATION: DECIDED,
    Act.IMPLIED: IMPLIED,
    Act.INFERRED: INFERRED,
}
CONTEXT_TYPES: dict[str, ContextType] = {
    "plot": "plot_decision",
    "played": "plot_decision",
    "theme": "theme_preference",
    "world": "world_building",
    "rule": "house_rule",
}


def find_candidates(message: str, language: str = "en") -> list[Candidate]:
    """Each clear statement in a GM's message, with the sentences that carry it on."""
    found: list[Candidate] = []
    follows_one = False
    for sentence in sentences(message):
        verdict = classify(sentence, language)
        carries_on = follows_one and _carries_on(sentence, language)
        if carries_on or (follows_one and verdict and verdict[0] == found[-1].context_type):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {sentence}")
        elif verdict:
            context_type, confidence = verdict
            found.append(
                Candidate(context_type, title_for(context_type, sentence), sentence, confidence)
            )
        follows_one = bool(verdict or carries_on)
    return found


def classify(sentence: str, language: str = "en") -> tuple[ContextType, float] | None:
    if len(sentence.split()) < FEWEST_WORDS or is_question(sentence):
        return None
    verdict = verdict_on(sentence, language)
    chance = verdict.chance(*STATING)
    if chance < WORTH_STAGING:
        return None
    confidence = CONFIDENCES[verdict.likeliest(*STATING)] if chance >= SURE else INFERRED
    return CONTEXT_TYPES[topic_of(sentence, language)], confidence


def likeliest_type(text: str, language: str = "en") -> ContextType:
    """For text that is saved whatever it says."""
    return CONTEXT_TYPES[topic_of(text, language)]


def is_question(sentence: str) -> bool:
    """By its form alone, whatever a head makes of what it is about."""
    return sentence.rstrip(")!. ").endswith(("?", "？")) or bool(UNMARKED_QUESTION.match(sentence))


def asks(sentence: str, language: str = "en", *, may_parse: bool = True) -> bool:
    """Whether it is a question or a request, which wants a reply."""
    if is_question(sentence):
        return True
    verdict = verdict_on(sentence, language, may_parse=may_parse)
    # Looking something up costs nothing, so a doubtful sentence need not be mostly a question.
    return verdict.chance(*ASKING) > max(POSSIBLE, verdict.chance(*STATING))


def asserts(sentence: str, language: str = "en") -> bool:
    """Whether it is neither a question, a request nor a maybe."""
    if is_question(sentence):
        return False
    return not verdict_on(sentence, language).is_likely(*ASKING, Act.MAYBE)


def is_pleasantry(text: str, language: str = "en") -> bool:
    """Whether it is all greetings, thanks and praise."""
    said = sentences(text)
    return bool(said) and all(
        verdict_on(it, language, may_parse=False).is_likely(Act.COURTESY) for it in said
    )


def is_small_talk(sentence: str, language: str = "en") -> bool:
    """Whether it plainly has nothing to do with the campaign."""
    return verdict_on(sentence, language, may_parse=False).chance(Act.LIFE, Act.COURTESY) >= SURE


def is_statement(sentence: str, language: str = "en") -> bool:
    """Whether it may assert something, and not about the chat or daily life."""
    if is_question(sentence):
        return False
    return verdict_on(sentence, language).chance(*STATING) >= POSSIBLE


def _carries_on(sentence: str, language: str) -> bool:
    first = "".join(words_of(sentence)[:1]).lower().partition("'")[0]
    leans_back = first in PRONOUNS | CONJUNCTIONS and first not in ("i", "my", "we", "our")
    return leans_back and is_statement(sentence, language)
