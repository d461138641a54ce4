"""Log entries: what will matter later, with any death, new holder or plot hook that it brings."""

from collections.abc import Iterator
from dataclasses import replace

from enrichment.briefing import Briefing
from enrichment.findings import PARTY, Finding, Named
from enrichment.language.deeds import ALIVE, DEAD
from enrichment.language.grammar.clauses import Clause
from enrichment.language.grammar.words import Word
from enrichment.language.importance import importance
from enrichment.language.reading import Reading
from enrichment.language.retelling import as_sentence, is_taken, masked, retold, stands_alone
from enrichment.language.senses import STATE, vector_of
from enrichment.lines import Line
from enrichment.rules.hooks import hook_settled_by, is_open_question
from enrichment.rules.party import with_party_named
from prose.words import IRREGULAR_PAST, negates, words_of

SURE, LIKELY, MINOR = 0.9, 0.7, 0.5
# The least importance that is offered: in play, and in lore.
LEAST, LEAST_IN_LORE = 0.255, 0.42
# At the least, an entry is so faint that triage folds it away. From `CERTAIN`, it is sure.
FAINT, CERTAIN = 0.3, 0.65
# One that rests on a guess at who "she" is counts for less, and is folded away too.
GUESS_COST, GUESSED = 0.02, 0.44
# The likeness of their vectors from which an entry about the same people tells the same again.
RETOLD = 0.8
LONGEST = 400

# Each one's status and each thing's holder so far. Notes with a summary tell everything twice.
States = dict[Named, str | Named]


def find_log_entries(briefing: Briefing) -> Iterator[Finding]:
    if briefing.planned:
        return
    if not briefing.lines:
        yield from _unread_entries(briefing)
        return
    states: States = {named: DEAD for named in briefing.named if named.id in briefing.dead}
    played = (line for line in briefing.lines if line.is_played)
    told: list[Reading] = []
    findings: list[Finding] = []
    for line in played:
        entries = list(_entries(line, briefing, states))
        is_news = not (entries and any(_tells_again(line.reading, it) for it in told))
        findings += (
            it if is_news or it.status or it.holder else replace(it, confidence=FAINT)
            for it in entries
        )
        told += [line.reading] if entries else []
    yield from with_party_named(findings, briefing)


def _entries(line: Line, briefing: Briefing, states: States) -> Iterator[Finding]:
    reading = line.reading
    concerned = _concerned(reading)
    text = retold(reading)
    entry = Finding("log_entry", concerned[0], line.sentence, text, others=concerned[1:])
    if len(text) > LONGEST:
        return
    if is_open_question(reading):
        if briefing.happened:
            yield replace(entry, opens_hook=True, confidence=LIKELY)
        return
    changes = list(_changes(entry, reading, briefing, states))
    if changes:
        yield from changes
    elif not _tells_an_event(reading, briefing):
        return
    elif briefing.happened and (hook := hook_settled_by(reading, briefing)):
        yield replace(entry, resolves=hook, confidence=LIKELY)
    elif briefing.happened and reading.promises and briefing.terse:
        yield replace(entry, opens_hook=True, confidence=LIKELY)
    elif confidence := _confidence(reading, briefing):
        is_promise = briefing.happened and bool(reading.promises)
        yield replace(entry, opens_hook=is_promise, confidence=confidence)


def _changes(
    entry: Finding, reading: Reading, briefing: Briefing, states: States
) -> Iterator[Finding]:
    """An entry under each one who died or came back, and under each thing that changed hands."""
    fates = {
        fate.named: fate.status
        for fate in reading.fates
        if fate.clause.is_asserted and fate.status != states.get(fate.named, ALIVE)
    }
    holders = {
        it.item: it.holder
        for it in (reading.handovers if briefing.happened else ())
        if it.clause.is_asserted and it.holder != states.get(it.item)
    }
    states |= {**fates, **holders}
    hook = hook_settled_by(reading, briefing) if briefing.happened and (fates or holders) else None
    for named in {**fates, **holders}:
        yield replace(
            entry,
            subject=named,
            others=tuple(it for it in (entry.subject, *entry.others) if it != named),
            status=fates.get(named, ""),
            holder=holders.get(named),
            resolves=hook,
            confidence=LIKELY,
        )


def _tells_again(reading: Reading, earlier: Reading) -> bool:
    if reading.language != "en" or set(reading.named) != set(earlier.named):
        return False
    return bool(vector_of(masked(reading)) @ vector_of(masked(earlier)) >= RETOLD)


def _concerned(reading: Reading) -> tuple[Named, ...]:
    """People before places and things, and the party last, since everything concerns it."""
    named = (word.named for word in reading.words if word.named and is_taken(word, reading))
    in_order = sorted(dict.fromkeys(named), key=lambda it: (it == PARTY, it.kind != "character"))
    return tuple(in_order) or (PARTY,)


def _tells_an_event(reading: Reading, briefing: Briefing) -> bool:
    told = [it for it in reading.clauses if it.is_asserted and (briefing.happened or it.is_past)]
    if reading.language != "en":
        return any(clause.who for clause in told)
    return stands_alone(reading) and any(map(_is_a_change, told))


def _is_a_change(clause: Clause) -> bool:
    """How things stand is for a description or a relationship, unless it has just come out."""
    if clause.verb == "get" and clause.word.first("xcomp") and not clause.objects:  # "gotta go"
        return False
    return (
        clause.word.dep != "acl"
        and not STATE.of(clause.verb)
        and bool(clause.subjects or clause.passive or clause.word.first("ccomp"))
    )


def _confidence(reading: Reading, briefing: Briefing) -> float:
    if reading.language != "en":
        # No head is fitted for it, so it goes by whether someone acts on something.
        acts = [it for it in reading.clauses if it.is_asserted and it.who and it.objects]
        is_worth = len(reading.named) > 1 or (briefing.terse and acts)
        return 0 if not (is_worth and briefing.happened) else LIKELY if acts else MINOR
    if not (briefing.happened or reading.named):
        return 0
    least = LEAST if briefing.happened else LEAST_IN_LORE
    is_guess = any(word.guessed and is_taken(word, reading) for word in reading.words)
    worth = importance(reading, briefing.cast.mention_counts) - GUESS_COST * is_guess
    if worth < least:
        return 0
    confidence = FAINT + (SURE - FAINT) * min(1, (worth - least) / (CERTAIN - least))
    is_plain = briefing.happened and not any(_is_loose(word) for word in reading.words)
    return min(confidence, GUESSED if is_guess else SURE if is_plain else LIKELY)


def _is_loose(word: Word) -> bool:
    return word.tag == "PRP" and word.lower != "it" and not (word.name() or word.stands_for)


def _unread_entries(briefing: Briefing) -> Iterator[Finding]:
    """Without the models: each sentence of play that opens with a name and a past tense."""
    for sentence in briefing.sentences if briefing.happened else ():
        text, mentions = sentence.text, list(briefing.cast.mentions(sentence.text))
        if not mentions or mentions[0][0] or sentence.heading or sentence.to_do:
            continue
        verb = next(iter(words_of(text[mentions[0][1] :])), "")
        is_told = verb in IRREGULAR_PAST or (verb.endswith("ed") and verb.islower())
        subject, *others = dict.fromkeys(named for *_, named in mentions)
        if is_told and (others or briefing.terse) and not negates(text) and "?" not in text:
            entry = Finding("log_entry", subject, sentence, as_sentence(text), confidence=MINOR)
            yield replace(entry, others=tuple(others))
