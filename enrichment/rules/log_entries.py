"""Log entries: what will matter later, with any death, new holder or plot hook that it brings."""

from collections.abc import Iterator
from dataclasses import replace

from enrichment.briefing import Briefing
from enrichment.findings import PARTY, Finding, Named
from enrichment.language.deeds import ALIVE, DEAD
from enrichment.language.grammar.clauses import Clause, stance_of
from enrichment.language.grammar.words import Word
from enrichment.language.importance import importance
from enrichment.language.reading import Reading
from enrichment.language.retelling import (
    as_sentence,
    is_doubtful,
    is_row,
    is_taken,
    masked,
    retold,
    stands_alone,
)
from enrichment.language.senses import DEED, FEELING, STATE, vector_of
from enrichment.lines import Line
from enrichment.repeats import likeness
from enrichment.rules.hooks import has_a_hook, hook_settled_by, is_open_question, leads_in
from enrichment.rules.party import with_party_named
from prose.words import IRREGULAR_PAST, negates, words_of

SURE, LIKELY, MINOR = 0.9, 0.7, 0.5
# The least importance that is offered: in play, and in lore.
LEAST, LEAST_IN_LORE = 0.255, 0.42
# At the least, an entry is so faint that triage folds it away. From `CERTAIN`, it is sure.
FAINT, CERTAIN = 0.3, 0.65
# One that rests on a guess at who "she" is counts for less. In doubtful words, it is folded too.
GUESS_COST, DOUBTFUL = 0.02, 0.38
# What its grammar adds to an entry's confidence, or takes from it, without deciding whether it is
# offered. The last of at least `SEVERAL` is where play stopped, and will start again.
SIGN, SEVERAL = 0.15, 4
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
    is_clear = told and not (is_doubtful(told[-1]) or _names_only_spells(told[-1], briefing))
    if briefing.happened and len(findings) >= SEVERAL and is_clear:
        last = findings[-1]
        findings[-1] = replace(last, confidence=max(last.confidence, MINOR))
    findings = [*_with_likes_folded(findings), *_leads(briefing, findings)]
    yield from with_party_named(findings, briefing)


def _with_likes_folded(findings: list[Finding]) -> Iterator[Finding]:
    """Triage would flag one that is much like an earlier one, which says it well enough."""
    kept: list[Finding] = []
    for entry in findings:
        names = tuple(
            it for named in (entry.subject, *entry.others) for it in (named.name, *named.aliases)
        )
        is_alike = any(
            entry.subject in (it.subject, *it.others) and likeness(entry.text, it.text, names)
            for it in kept
        )
        if is_alike and not (entry.status or entry.holder or entry.opens_hook or entry.resolves):
            yield replace(entry, confidence=FAINT)
        else:
            kept += [entry] if entry.confidence >= MINOR else []
            yield entry


def _leads(briefing: Briefing, entries: list[Finding]) -> Iterator[Finding]:
    taken = {it.sentence for it in entries}
    for line in leads_in(briefing):
        reading = line.reading
        # The words before a colon are what the lead is about.
        text = as_sentence(reading.text) if ":" in reading.text else retold(reading)
        if line.sentence in taken or len(text) > LONGEST or has_a_hook(reading, briefing):
            continue
        subject, *others = _concerned(reading, briefing)
        hook = Finding("log_entry", subject, line.sentence, text, others=tuple(others))
        yield replace(hook, opens_hook=True, confidence=DOUBTFUL if is_doubtful(reading) else MINOR)


def _entries(line: Line, briefing: Briefing, states: States) -> Iterator[Finding]:
    reading = line.reading
    concerned = _concerned(reading, briefing)
    text = retold(reading)
    entry = Finding("log_entry", concerned[0], line.sentence, text, others=concerned[1:])
    if len(text) > LONGEST:
        return
    if is_open_question(reading):
        if briefing.happened and not has_a_hook(reading, briefing):
            yield replace(entry, opens_hook=True, confidence=LIKELY)
        return
    changes = list(_changes(entry, reading, briefing, states))
    if changes:
        yield from changes
    elif not _tells_an_event(reading, briefing):
        return
    elif briefing.happened and (hook := hook_settled_by(reading, briefing)):
        yield replace(entry, resolves=hook, confidence=LIKELY)
    else:
        opens = briefing.happened and bool(reading.promises) and not has_a_hook(reading, briefing)
        if confidence := LIKELY if opens and briefing.terse else _confidence(reading, briefing):
            yield replace(entry, opens_hook=opens, confidence=confidence)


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
        if it.clause.is_asserted
        and it.item not in briefing.cast.spells
        and it.holder != states.get(it.item)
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


def _concerned(reading: Reading, briefing: Briefing) -> tuple[Named, ...]:
    """People before places and things, and the party last, since everything concerns it."""
    named = (word.named for word in reading.words if word.named and is_taken(word, reading))
    in_order = sorted(dict.fromkeys(named), key=lambda it: (it == PARTY, it.kind != "character"))
    in_order = [it for it in in_order if it not in briefing.cast.spells]
    if is_row(reading):  # Its other cells are more often a class or a rank than a newcomer.
        in_order = [it for it in in_order if it.id or it in (PARTY, *reading.named[:1])]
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
    if any(it.is_common_noun and FEELING.of(it.lemma) for it in clause.subjects):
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
    if briefing.happened:
        confidence = max(FAINT, confidence + SIGN * _signs(reading))
    if _names_only_spells(reading, briefing):
        return FAINT
    return min(confidence, DOUBTFUL if is_doubtful(reading) else SURE if is_plain else LIKELY)


def _names_only_spells(reading: Reading, briefing: Briefing) -> bool:
    return bool(reading.named) and set(reading.named) <= briefing.cast.spells


def _signs(reading: Reading) -> int:
    """For it: someone gains, learns or undergoes something. Against: it is mood or scenery."""
    told = [it for it in reading.clauses if it.is_asserted]
    main = next((it for it in reading.clauses if it.word.head is None), None)
    is_mood = bool(main and main.verb == "be" and main.word.first("acomp"))
    is_scenery = not any(it.who or it.whom for it in told) and not reading.named
    return any(map(_marks_someone, told)) - is_mood - is_scenery


def _marks_someone(clause: Clause) -> bool:
    if clause.passive:
        return any(named.kind == "character" for named in clause.whom)
    if not clause.who:
        return False
    if clause.word.first("ccomp"):
        return stance_of(clause.word) == "know"
    things = [it for it in clause.objects if it.is_common_noun and it.first("amod", "compound")]
    return bool(things) and DEED.of(f"{clause.verb} something") == "gets"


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
