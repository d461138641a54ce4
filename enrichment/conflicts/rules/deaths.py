"""Who is dead, and whether a sentence has them act all the same."""

import re
from collections.abc import Iterable, Iterator, Mapping

from campaigns.models import Standing
from campaigns.moments import scene_of
from enrichment.conflicts.rules.lines import Line
from enrichment.conflicts.statements import Contradiction, Kind, Side, Statement
from enrichment.language.lexicon import is_past
from enrichment.language.phrases import ADVERBS
from enrichment.rules.reading import ASIDE, CLAUSE_START, SLOT, SLOTS, THE_SLOT
from prose.stems import stem
from prose.words import FUNCTION_WORDS, word_set

# A text without one of these says nothing of life and death. PostgreSQL reads it too.
CUE = "dead|deceased|died|killed|slain|slew|murdered|executed|alive|missing|resurrected|revived"
OPENING = r"^(?:Today|Tonight|Now|Suddenly|Meanwhile|(?:At|This|That|In the) [a-z]+) "
WHO = rf"(?:{CLAUSE_START}|{OPENING})(?P<who>{SLOTS}){ASIDE} {ADVERBS}"
DEATHS = [
    re.compile(
        rf"{WHO}(?:(?:is|are|was found) {ADVERBS}(?i:dead|deceased)(?=[.,;!]|$)"
        r"|(?:has )?died\b(?! (?:laughing|inside|a little))"
        r"|(?:was|were|has been) (?:killed|slain|murdered|executed)\b)"
    ),
    re.compile(
        rf"{CLAUSE_START}(?:{THE_SLOT}|[Tt]he \w+|[Ww]e|[Tt]hey) {ADVERBS}"
        rf"(?:killed|slew|murdered|executed) (?P<who>{THE_SLOT})(?!'s)"
    ),
]
REVIVAL = re.compile(
    rf"(?:resurrected|revived) (?P<a>{THE_SLOT})|(?P<b>{SLOT}) [\w ]{{0,12}}(?:resurrected|revived)"
)
OTHER_STATUS = re.compile(rf"(?P<a>{SLOT}) is (?i:alive|missing)\.")

DOES = re.compile(rf"{WHO}(?P<be>(?:is|are) {ADVERBS})?(?P<verb>[a-z]+)\b(?! by\b)")
TAKES_PART = re.compile(
    rf"(?<=[,!?][\"”] )(?:said|says|asked|asks|replied|replies) (?P<a>{THE_SLOT})(?!'s)"
    r"|\b(?:[Ww]e|party) (?:(?:met|meets?)(?: with)?|(?:spoke|speaks?|talked|talks?) (?:to|with)"
    rf"|(?:had|ha(?:s|ve)) (?:tea|supper|dinner|lunch|a drink) with) (?P<b>{THE_SLOT})(?!'s)"
    r"|\b(?:is|are|was|were) (?:ambushed|attacked|greeted|met|stopped|approached|welcomed) by "
    rf"(?P<c>{THE_SLOT})(?!'s)"
)
# The ways in which the dead do turn up.
AFTERLIFE = re.compile(
    r"\b(?:ghost\w*|spirit|spect\w+|shade|phantom|wraith|undead|zombie|revenant|skelet\w+|corpse"
    r"|body|bones|skull|grave|tomb|funeral|coffin|statue|portrait|painting|mural|s[eé]ance|dead"
    r"|death|died|dying|killed|murder\w*|the late|last words|remember\w*|recall\w*|memor\w+|diary"
    r"|journal|letters?|notes?|recording|testament|(?:his|her) will|illusion|impost[oe]r"
    r"|disguise\w*|resurrect\w*|revived|before|earlier|last (?:week|month|year))\b",
    re.I,
)
# What can be said of someone long after they are gone.
OF_THE_DEAD = frozenset(
    map(
        stem,
        word_set(
            "lie lay rest rot remain die perish fall fell drown haunt leave left build built found "
            "write wrote create forge make made rule reign serve own marry love live know knew "
            "teach taught hide hid keep kept bequeath believe want owe work deserve seem look "
            "become became use plan design paint discover invent miss burn hang swing float bury"
        ),
    )
)
HERE_AND_NOW = re.compile(r"\b(?:party|we|us|players|heroes|today|tonight|this morning)\b", re.I)
# Too slight for anyone's biography, so even undated they tell of a scene.
IN_A_SCENE = word_set(
    "walked greeted said asked smiled laughed nodded waved arrived entered knocked handed opened "
    "shouted whispered answered replied offered poured appeared showed turned"
)


def deaths_in(lines: Iterable[Line]) -> dict[int, Side]:
    """Those whom canon last left dead, each with the sentence that says so."""
    dead: dict[int, Side] = {}
    for line in sorted(lines, key=lambda line: line.statement.age):
        if line.statement.standing == Standing.PLANNED:
            continue
        for match in (m for pattern in DEATHS for m in pattern.finditer(line.text)):
            for named in line.reading.named(match["who"]) if line.asserts(match.start()) else ():
                # A creature may be a whole species, of which one was killed.
                is_status = named.kind == "creature" and line.text.endswith(" is dead.")
                if named.id and (named.kind == "character" or is_status):
                    dead.setdefault(named.id, line.side)
        status = OTHER_STATUS.fullmatch(line.text) if line.statement.is_fact else None
        if back := status or REVIVAL.search(line.text):
            for named in line.reading.named(back[0]):
                dead.pop(named.id or 0, None)
    return dead


def dead_acting(line: Line, dead: Mapping[int, Side]) -> Iterator[Contradiction]:
    if AFTERLIFE.search(line.text):
        return
    for who, is_current in _deeds(line):
        for named in line.reading.named(who):
            death = dead.get(named.id or 0)
            if death and _comes_after(line.statement, death.statement, is_current):
                yield Contradiction(Kind.DEAD, line.side, death, entity_id=named.id)


def _deeds(line: Line) -> Iterator[tuple[str, bool]]:
    """Who acts, and whether the wording alone puts it in the story's present."""
    is_now = bool(HERE_AND_NOW.search(line.text))
    for match in DOES.finditer(line.text):
        verb = match["verb"]
        if not line.asserts(match.start()) or verb in FUNCTION_WORDS:
            continue
        if match["be"]:
            is_doing = verb.endswith("ing") and verb != "lying" and stem(verb) not in OF_THE_DEAD
            if verb == "alive" or is_doing:
                yield match["who"], True
        elif verb == "lives" and re.match(r" (?:in|at) ", line.text[match.end() :]):
            yield match["who"], True
        elif stem(verb) in OF_THE_DEAD:
            continue
        elif is_past(verb):
            yield match["who"], is_now or verb in IN_A_SCENE
        elif re.search(r"[^su]s$|sses$", verb) and verb not in ("always", "sometimes", "perhaps"):
            yield match["who"], True
    for match in TAKES_PART.finditer(line.text):
        if line.asserts(match.start()):
            yield match["a"] or match["b"] or match["c"], True


def _comes_after(deed: Statement, death: Statement, is_current: bool) -> bool:
    if deed.moment is not None and death.moment is not None:
        # A wrap-up retells its whole session, so within one only scenes have an order.
        comparable = deed.session != death.session or bool(scene_of(deed.moment))
        return comparable and deed.moment > death.moment
    # Without both dates, only the order of writing tells. One import's notes have no order.
    together = (deed.source_id and deed.source_id == death.source_id) or (
        deed.resource_id and deed.resource_id == death.resource_id
    )
    return is_current and not together and deed.order > death.order
