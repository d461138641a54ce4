"""Capture with no model. It prefers missing a statement to staging chatter."""

import re
from dataclasses import replace

from assistant.capture import cues
from assistant.capture.candidates import (
    DECIDED,
    IMPLIED,
    INFERRED,
    Candidate,
    ContextType,
    title_for,
)
from prose.sentences import sentences

FEWEST_WORDS = 4
# "Let's go with that" decides something, but does not say what.
POINTER = re.compile(
    r"\b(?:with|do|use|on|like|love|picked|chose) (?:that|this|it|those|them|both"
    r"|(?:the )?(?:plot )?(?:\w+ one|(?:idea|option|number) ?#?\w+|#?\d+))(?: one| idea)?\W*$",
    re.I,
)


def find_candidates(message: str) -> list[Candidate]:
    """Each clear statement in a GM's message, with the sentences that carry it on."""
    found: list[Candidate] = []
    follows_one = False
    for sentence in sentences(message):
        plain = _plain(sentence)
        verdict = classify(sentence)
        carries_on = cues.CONTINUATION.match(plain) and is_statement(sentence)
        if follows_one and (carries_on or (verdict and verdict[0] == found[-1].context_type)):
            found[-1] = replace(found[-1], text=f"{found[-1].text} {sentence}")
        elif verdict:
            context_type, confidence = verdict
            found.append(
                Candidate(context_type, title_for(context_type, sentence), sentence, confidence)
            )
        follows_one = bool(verdict or (follows_one and carries_on))
    return found


def asks(sentence: str) -> bool:
    """Whether it is a question or a request, which wants a reply."""
    plain = _plain(sentence)
    is_question = plain.rstrip("\"'”)!. ").endswith(("?", "？")) or cues.QUESTION.match(plain)
    return bool(is_question or cues.REQUEST.match(plain))


def asserts(sentence: str) -> bool:
    """Whether it is neither a question, a request nor a maybe."""
    return not (asks(sentence) or cues.HEDGE.search(_plain(sentence)))


def is_statement(sentence: str) -> bool:
    """Whether it asserts something, and not about the chat or daily life."""
    plain = _plain(sentence)
    if not asserts(sentence) or cues.CONDITIONAL.search(plain):
        return False
    if cues.HOUSE_RULE.search(plain) or cues.MY_WORLD.search(plain):
        return True
    return not (cues.OUT_OF_GAME.search(plain) or cues.ABOUT_THE_CHAT.search(plain))


def is_pleasantry(text: str) -> bool:
    """Whether it is all greetings, thanks and praise."""
    rest, found = cues.PLEASANTRY.subn("", text.replace("’", "'"))
    return bool(found) and not any(character.isalnum() for character in rest)


def is_small_talk(sentence: str) -> bool:
    """Whether it plainly has nothing to do with the campaign."""
    plain = _plain(sentence)
    in_game = (cues.DECISION, cues.HOUSE_RULE, cues.AT_THE_TABLE, cues.MY_WORLD, cues.TASTE)
    is_in_game = any(cue.search(plain) for cue in (*in_game, cues.PLOT, cues.WORLD))
    return is_pleasantry(sentence) or bool(cues.DAILY_LIFE.search(plain) and not is_in_game)


def classify(sentence: str) -> tuple[ContextType, float] | None:
    plain = _plain(sentence)
    if len(plain.split()) < FEWEST_WORDS or not is_statement(sentence) or POINTER.search(plain):
        return None
    is_mechanical = cues.MECHANICS.search(plain)
    is_decision = cues.DECISION.search(plain)
    at_the_table = cues.AT_THE_TABLE.search(plain)
    is_impersonal = not (cues.SPEAKER.search(plain) or cues.REMARK.search(plain))

    if cues.HOUSE_RULE.search(plain) or (is_mechanical and (at_the_table or is_decision)):
        return "house_rule", DECIDED
    if cues.MY_WORLD.search(plain):
        return "world_building", IMPLIED
    if cues.GENRE.search(plain) and cues.TASTE.search(plain):
        return "theme_preference", DECIDED
    if cues.TONE.search(plain):
        return "theme_preference", DECIDED if is_decision else IMPLIED
    if is_decision:
        return "plot_decision", DECIDED
    if at_the_table:
        return "world_building" if cues.WORLD.search(plain) else "house_rule", IMPLIED
    if is_mechanical and is_impersonal:
        return "house_rule", INFERRED
    if cues.PLOT.search(plain) and (cues.TASTE.search(plain) or not cues.SPEAKER.search(plain)):
        return "plot_decision", IMPLIED
    if is_impersonal and (cues.WORLD.search(plain) or cues.NAME.search(plain)):
        return "world_building", INFERRED
    return None


def likeliest_type(text: str) -> ContextType:
    """For text that is saved whatever it says."""
    verdicts = (classify(sentence) for sentence in sentences(text))
    if verdict := next(filter(None, verdicts), None):
        return verdict[0]
    if cues.MECHANICS.search(text):
        return "house_rule"
    return "plot_decision" if cues.PLOT.search(text) else "world_building"


def _plain(sentence: str) -> str:
    return cues.FILLER.sub("", " ".join(sentence.replace("’", "'").split()).lstrip("-*•> "))
