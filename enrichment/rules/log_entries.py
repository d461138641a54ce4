"""Log entries: clauses in which someone named does, or suffers, something that matters."""

import re
from collections.abc import Iterator

from enrichment.briefing import Briefing
from enrichment.findings import Finding
from enrichment.language.lexicon import DEEDS, TURNING_POINTS, is_past
from enrichment.language.phrases import ADVERBS, as_sentence, balanced, is_asserted, is_spoken
from enrichment.rules.reading import ASIDE, CLAUSE_START, SLOT, SLOTS, THE_SLOT, Reading, readings
from prose.stems import stem
from prose.words import is_negation, word_set, words_of

MAX_CHARACTERS = 220
MIN_WORDS = 3
SURE, LIKELY, MINOR = 0.9, 0.7, 0.5
PARTY = r"(?:[Tt]he (?:party|group|crew|heroes|players|PCs|adventurers|investigators)|[Ww]e|Party)"
ACTOR = re.compile(
    rf"{CLAUSE_START}(?:(?:{PARTY} and )?(?P<who>{SLOTS})|{PARTY}|(?<=^)They){ASIDE}"
    r"(?:,(?= was ))? (?=[a-z])"
)
# The clipped style of a list: "Killed the ogre at Marrow Bridge".
CLIPPED = re.compile(rf"[A-Z][a-z]+(?= .*{SLOT})")
VERB = re.compile(
    rf"(?:^|,? and |, then ){ADVERBS}(?P<helper>(?:was|were|got|has been|has|have|had|did) )?"
    rf"{ADVERBS}(?P<verb>[a-z]+)\b"
)
TRAILS_OFF = re.compile(rf"[;:]| -+ |[—–]|\.\.+|, (?:which|but|while|as|though|and {SLOT}) ")
ARRIVES = re.compile(
    r"(?:(?:went|travell?ed|sailed|rode|flew|returned) to|arrived (?:at|in)|found|visited) "
    rf"{THE_SLOT}(?!'s)"
)
IDIOMS = re.compile(
    r"\b(?:met with|gave (?:\w+ )?(?:a (?:nod|look|smile|shrug)|up|way)|agreed\W*$|"
    r"knocked (?:on|at)|paid (?:no |close )?(?:attention|heed)|"
    r"(?:arrived|came|left) (?:late|early)\W*$|level+ed up)"
)
# Out of its paragraph, this would not say who or what.
VAGUE = re.compile(r"\b(?:him|them|it)\b|^\S+ \w+ \w+\W*$")
READER = word_set("you your yourself yourselves i my")


def find_log_entries(briefing: Briefing) -> Iterator[Finding]:
    for reading in readings(briefing):
        if finding := _event(reading, briefing):
            yield finding


def _event(reading: Reading, briefing: Briefing) -> Finding | None:
    text = reading.text
    clauses = [(actor.start(), actor.end(), actor["who"]) for actor in ACTOR.finditer(text)]
    if (clipped := CLIPPED.match(text)) and is_past(clipped[0].lower()) and "," not in text:
        clauses.insert(0, (0, 0, None))
    for start, verb_start, who in clauses:
        end = TRAILS_OFF.search(text, verb_start)
        clause = balanced(text[start : end.start() if end else None])
        predicate = clause[verb_start - start :]
        weight = _weight(predicate[:1].lower() + predicate[1:], briefing)
        subjects = reading.named(who or clause)
        is_about_one = len(reading.named(clause)) < 2
        if not briefing.terse and is_about_one and (weight < SURE or VAGUE.search(clause)):
            continue
        if not weight or not subjects or is_spoken(text, start) or not is_asserted(text, start):
            continue
        if clause.startswith("They") and not briefing.terse:
            continue
        entry = as_sentence(
            _shortened(reading.spell(re.sub(rf"^({SLOT}), was", r"\1 was", clause)))
        )
        words = [word.lower() for word in words_of(entry)]
        is_whole = len(words) >= MIN_WORDS or (weight == SURE and briefing.terse)
        if is_whole and len(entry) <= MAX_CHARACTERS and not READER.intersection(words):
            people = [named for named in subjects if named.kind == "character"]
            subject = subjects[0] if who or not people else people[0]
            is_guess = reading.spell(clause) not in reading.sentence.text
            confidence = min(weight, 0.75) if is_guess else weight
            return Finding("log_entry", subject, reading.sentence, entry, confidence=confidence)
    return None


def _weight(predicate: str, briefing: Briefing) -> float:
    """How sure it is that this is an event worth logging; 0 if it is not."""
    opening = words_of(predicate)[:2]
    if IDIOMS.search(predicate) or any(map(is_negation, opening)) or not is_asserted(predicate, 0):
        return 0
    weight = MINOR if briefing.happened and ARRIVES.match(predicate) else 0.0
    for place, match in enumerate(VERB.finditer(re.sub(r"\([^()]*\)", "", predicate))):
        verb = match["verb"]
        is_told = is_past(verb) or (match["helper"] and verb.endswith(("en", "wn", "ain")))
        is_live = briefing.happened and verb.endswith("s")
        if not (is_told or is_live):
            if place == 0:
                return 0
            continue
        forms = {stem(verb), stem(verb.removesuffix("n")), stem(verb.replace("ain", "ay"))}
        if forms & TURNING_POINTS:
            weight = max(weight, SURE if place == 0 and briefing.happened else LIKELY)
        elif forms & DEEDS and briefing.happened and briefing.terse:
            weight = max(weight, LIKELY)
    return weight


def _shortened(clause: str) -> str:
    if len(clause) > MAX_CHARACTERS // 2:
        clause = re.sub(r" \([^()]*\)", "", clause)
    if len(clause) > MAX_CHARACTERS and (cut := clause.rfind(", and ", 0, MAX_CHARACTERS)) > 0:
        return clause[:cut]
    return clause
