"""Questions about who is what to whom, answered by meaning and in the right direction."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from assistant.answers.cards import entity_named
from assistant.answers.meanings import knows_meanings, likeness, tie_of_role, turned
from assistant.search.excerpts import Excerpt, excerpts_of
from campaigns.viewpoints import Viewpoint
from enrichment.language.senses import TIE
from enrichment.language.ties import ENDS
from knowledge.directory import Known
from knowledge.models import EntityKind, FactKind
from knowledge.wiki.article import article_of
from knowledge.wiki.entries import Entry
from prose.stems import stems
from prose.words import is_word

_WHO_IS = r"(?:(?:who|what)(?:['’]?s| is| are| was| were) )?"
_ROLE = (
    re.compile(rf"{_WHO_IS}(?P<name>.+?)['’]s? (?P<role>\w+)", re.I),
    re.compile(rf"{_WHO_IS}(?:the )?(?P<role>\w+) of (?P<name>.+)", re.I),
)
_ASKING = re.compile(r"(?:whom?|what)(?: (?P<inverted>does|do|did))?(?P<rest>\b.+)", re.I)
_BE = re.compile(r"^(?:['’]s|is|are|was|were)\b(?: an?\b)?")
_FORMERLY = re.compile(r" (?:used? to|former(?:ly)?)\b", re.I)
_WITHIN: dict[str, str] = {EntityKind.FACTION: "member_of", EntityKind.LOCATION: "located_at"}
LONGEST_WORDING = 3
# In canon: "son of Harald", "Bjorn & Ulf's mother" and "her boss".
_NAMES = r"[A-Z]\w+(?:(?: |, | & | and )[A-Z]\w+)*"
_WRITTEN_ROLES = (
    re.compile(rf"(?P<role>\w+) (?:of|to) (?P<whose>{_NAMES})"),
    re.compile(rf"(?P<whose>{_NAMES})['’]s? (?P<role>[a-z]+)"),
    re.compile(r"\b(?P<whose>)(?i:his|her|their) (?P<role>[a-z]+)"),
)
# A tie is broad: a mentor and a boss are both worked for.
LIKE_ROLES = 0.5
# How likely the tie must be for a verb that is not its own: to sell is only near to owning.
SURE = 0.85
# The most words between someone and the role that is theirs, as in "Odo is the eldest son".
ROLE_FOLLOWS = 4


@dataclass(frozen=True)
class AskedTie:
    name: str
    # What the answer is to the one who is named: a label of `senses/tie.toml`.
    sense: str
    wording: str
    is_role: bool
    known: Known | None
    is_over: bool

    def _is_reversed_in(self, excerpt: Excerpt) -> bool:
        """Whether it is this kind of relationship, with the one who is named at the wrong end."""
        fact = excerpt.fact
        if not (self.known and fact and fact.type) or turned(self.sense) == self.sense:
            return False
        sense = _sense_of(fact.type.name, fact.type.label)
        return (turned(sense) if fact.target_id in self.known.member_ids else sense) == self.sense

    def is_told_in(self, excerpt: Excerpt) -> bool:
        """For "Odo's dad": whether it has "Odo's father", or says whose son Odo is."""
        return any(
            tie_of_role(role) == self.sense and likeness(role, self.wording) >= LIKE_ROLES
            if is_theirs
            else tie_of_role(role) == turned(self.sense) != self.sense
            for role, is_theirs in self._roles_in(excerpt)
        )

    def is_mistaken_in(self, excerpt: Excerpt) -> bool:
        """Whether it has the tie the wrong way round, or only a father where a mother is wanted."""
        if self._is_reversed_in(excerpt):
            return True
        if stems(self.wording) <= stems(excerpt.window.in_full) or self.is_told_in(excerpt):
            return False
        roles = (role for role, is_theirs in self._roles_in(excerpt) if is_theirs)
        return any(tie_of_role(it) == self.sense and not likeness(it, self.wording) for it in roles)

    def _roles_in(self, excerpt: Excerpt) -> Iterator[tuple[str, bool]]:
        """Each with True if it is theirs, as in "Odo's son", and False if they are it."""
        if not self.is_role or (excerpt.fact and excerpt.fact.kind == FactKind.RELATIONSHIP):
            return
        name, words = stems(self.name), excerpt.window.words
        is_their_page = name <= stems(" ".join(excerpt.names))
        for found in (it for pattern in _WRITTEN_ROLES for it in pattern.finditer(words)):
            before = re.split(r"[.!?·] ", words[: found.start()])[-1].split()
            is_about_them = name <= stems(" ".join(before[-ROLE_FOLLOWS - 1 :])) or (
                is_their_page and len(before) < ROLE_FOLLOWS and all(map(is_word, before))
            )
            if name <= stems(found["whose"]):
                yield found["role"], True
            elif is_about_them:
                yield found["role"], not found["whose"]


def tie_asked_for(viewpoint: Viewpoint, question: str) -> AskedTie | None:
    if not knows_meanings(viewpoint.campaign.language):
        return None
    question, is_over = _FORMERLY.subn("", " ".join(question.split()).strip(" .?!"))
    for found in filter(None, (pattern.fullmatch(question) for pattern in _ROLE)):
        name, role = found["name"], found["role"]
        known = entity_named(viewpoint, name)
        if (known or 0 < len(stems(name)) <= LONGEST_WORDING) and (sense := tie_of_role(role)):
            return AskedTie(name, sense, role, True, known, bool(is_over))
    for name, wording, is_subject in _splits(question):
        if known := entity_named(viewpoint, name):
            wording = _infinitive(wording)
            is_within = wording in ("be in", "be at")
            sense = _WITHIN.get(known.kind, "") if is_within else TIE.of(wording)
            sense = turned(sense) if is_subject else sense
            return AskedTie(name, sense, wording, False, known, bool(is_over)) if sense else None
    return None


def relationships_for(viewpoint: Viewpoint, tie: AskedTie) -> list[Excerpt]:
    """All that answer it. Those that have ended come last, unless they are what is asked for."""
    if tie.known is None:
        return []
    entries = [it for it in article_of(viewpoint, tie.known).relationships if _answers(it, tie)]
    entries.sort(key=lambda entry: entry.fact.ended != tie.is_over)
    return [cut[0] for cut in excerpts_of(viewpoint, [it.shard for it in entries]) if cut]


def is_better_told(
    tie: AskedTie, relationships: Sequence[Excerpt], best: Sequence[Excerpt]
) -> bool:
    """Whether only prose has the very word asked for: "mentor" says more than "works for"."""
    asked = stems(tie.wording)

    def has_it(excerpt: Excerpt) -> bool:
        return asked <= stems(excerpt.window.in_full)

    return not any(map(has_it, relationships)) and any(map(has_it, best))


def _splits(question: str) -> Iterator[tuple[str, str, bool]]:
    """Each way to read it as a name and a wording, and whether the name is the subject."""
    if found := _ASKING.fullmatch(question):
        words = found["rest"].split()
        for size in range(1, min(len(words), LONGEST_WORDING + 2)):
            if found["inverted"]:
                yield " ".join(words[:-size]), " ".join(words[-size:]), True
            else:
                yield " ".join(words[size:]), " ".join(words[:size]), False


def _answers(entry: Entry, tie: AskedTie) -> bool:
    fact = entry.fact
    if fact.type is None:
        return False
    is_its_word = stems(tie.wording) <= stems(f"{fact.type.label} {fact.type.inverse_label}")
    if not (tie.is_role or is_its_word or TIE.weigh(tie.wording)[1] >= SURE):
        return False
    sense = _sense_of(fact.type.name, fact.type.label)
    return (sense if entry.turned else turned(sense)) == tie.sense


def _infinitive(wording: str) -> str:
    return re.sub(r"^(\w\w+[^s\W])s\b", r"\1", _BE.sub("be", wording.lower()))


def _sense_of(name: str, label: str) -> str:
    """Of a type of relationship, which may be the GM's own."""
    return name if name in ENDS else TIE.of(_infinitive(label))
