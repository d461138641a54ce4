"""A statement's sentences as the shared reading sees them, leaving out the unreal ones."""

import re
from dataclasses import dataclass, replace
from functools import partial

from enrichment.conflicts.rules.leads import PERSONAL, WORD, Lead, subject_of
from enrichment.conflicts.statements import Side, Statement
from enrichment.findings import Named
from enrichment.language.grammar.clauses import Clause
from enrichment.language.grammar.words import Word
from enrichment.language.reading import Reading, read
from enrichment.language.senses.continuity import SETTING
from knowledge.directory import Directory, Known

UNREAL, AFTERLIFE = "unreal", "afterlife"
# How many sentences before it a pronoun's name is looked for.
CONTEXT = 2
PHRASE = ("prep", "pobj")


@dataclass(frozen=True)
class Line:
    statement: Statement
    reading: Reading
    raw: str = ""

    @property
    def text(self) -> str:
        return self.reading.text

    @property
    def side(self) -> Side:
        """A "he" or "she" is spelt out, unless a name comes before it."""
        people = (it for it in self.reading.words if it.named and it.named.kind == "character")
        text, first = self.text, next(people, None)
        if first and first.lower in ("he", "she") and (named := first.name()):
            text = text[: first.start] + named.name + text[first.end :]
        return Side(self.statement, self.raw, text)

    def asserts(self, at: int) -> bool:
        """Whether the clause that starts here is the narrator's own word."""
        clause = next((it for it in self.reading.clauses if it.word.start >= at), None)
        return bool(clause and clause.is_asserted)

    def speaks_of(self, setting: str) -> bool:
        nouns = (word for word in self.reading.words if word.is_common_noun)
        return any(SETTING.of(noun.lemma) == setting for noun in nouns)


def is_plainly_so(clause: Clause) -> bool:
    """Asserted, and not only "years ago", "in a dream" or "during the winter"."""
    if not clause.is_asserted:
        return False
    parts = [clause.word, *filter(None, [clause.complement])]
    beside = [it for part in parts for it in part.below("advmod", "npadvmod", "prep", "amod")]
    nouns = [*clause.objects, *(noun for _, noun in clause.obliques)]
    beside += [it for noun in nouns for it in noun.below("prep", "advmod")]
    return not any(map(_sets_aside, beside))


def core_of(clause: Clause) -> Clause:
    """Without such as "under her bed", for which the reading would take it as a passing thing."""

    def is_scenery(word: Word) -> bool:
        noun = word.first("pobj")
        is_nameless = not any(it.is_name for it in word.subtree())
        return bool(noun and noun.first("det", "poss") and is_nameless)

    def pruned(word: Word) -> Word:
        kept = (it for it in word.children if it.dep != "det" and not is_scenery(it))
        return replace(word, children=[pruned(it) if it.dep in PHRASE else it for it in kept])

    return replace(clause, word=pruned(clause.word), objects=list(map(pruned, clause.objects)))


def _sets_aside(word: Word) -> bool:
    noun = word.first("pobj") or word
    if noun.named:
        return False
    if re.fullmatch(r"\d{3,4}", noun.text):  # A year.
        return True
    words = {word, noun, *noun.below("det", "poss", "amod", "npadvmod")}
    phrase = " ".join(it.lower for it in sorted(words, key=lambda it: it.index) if not it.is_name)
    return bool(SETTING.of(phrase))


def line_of(lead: Lead, directory: Directory) -> Line | None:
    """Raises `ModelUnavailable` without the models."""
    statement, subject = lead.statement, subject_of(lead.statement, directory)
    title = [] if subject else WORD.findall(statement.title.lower())
    if any(SETTING.of(word) == UNREAL for word in title):
        return None
    find_mentions = partial(_mentions, directory)
    context = []
    if PERSONAL.search(lead.text):
        before = statement.sentences[max(0, lead.index - CONTEXT) : lead.index]
        context = [subject.name] if subject else []
        context += [sentence.text for sentence in before if not sentence.heading]
    reading = None
    if subject and statement.is_fact and not directory.mentions(lead.text.partition(" ")[0]):
        (whole,) = read([f"{subject.name} {lead.text[0].lower()}{lead.text[1:]}"], find_mentions)
        reading = whole if _opens_with_its_verb(whole) else None
    reading = reading or read([*context, lead.text], find_mentions)[-1]
    line = Line(statement, reading, statement.sentences[lead.index].raw)
    return None if line.speaks_of(UNREAL) else line


def _opens_with_its_verb(reading: Reading) -> bool:
    name, *rest = reading.words
    return name.dep.startswith("nsubj") and bool(rest) and rest[0].pos in ("VERB", "AUX")


def _mentions(directory: Directory, text: str) -> list[tuple[int, int, Named]]:
    return [(it.start, it.end, named_as(it.entity)) for it in directory.mentions(text)]


def named_as(known: Known) -> Named:
    return Named(known.name, known.kind, id=known.id)
