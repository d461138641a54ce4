"""A sentence's clauses: who does what to whom, and whether it is said to be so."""

from dataclasses import dataclass
from enum import StrEnum

from enrichment.findings import Named
from enrichment.language.grammar.words import RELATIVES, Word, names_of
from enrichment.language.senses import HEADING, HEDGE, STANCE
from prose.words import NEGATIONS

# English pipelines, the German one, and the rest each have their own names for these.
SUBJECTS = ("nsubj", "sb")
PASSIVE_SUBJECTS = ("nsubjpass", "nsubj:pass")
OBJECTS = ("dobj", "obj", "oa")
HELPERS = ("aux", "auxpass", "aux:pass", "aux:tense", "cop", "amod", "prep", "compound")
CONDITIONS = ("if", "unless", "whether")


class Mood(StrEnum):
    ASSERTED = "asserted"
    NEGATED = "negated"
    PLANNED = "planned"  # Also wished, tried, ordered, or true only on a condition.
    SAID = "said"  # Quoted, reported, rumoured or guessed.
    ASKED = "asked"


@dataclass(frozen=True, eq=False)
class Clause:
    """A passive is turned round: in "Bram was slain by Oda", Oda is `who` and Bram `whom`."""

    word: Word
    subjects: list[Word]
    objects: list[Word]
    mood: Mood
    passive: bool = False

    @property
    def verb(self) -> str:
        """Its lemma, with any particle: "give up"."""
        return " ".join([self.word.lemma, *(it.lower for it in self.word.below("prt"))])

    @property
    def who(self) -> tuple[Named, ...]:
        return names_of(self.subjects)

    @property
    def whom(self) -> tuple[Named, ...]:
        return names_of(self.objects)

    @property
    def complement(self) -> Word | None:
        """What someone is, becomes or is found to be: "a redcap", "dead"."""
        return self.word.first("attr", "acomp", "oprd")

    @property
    def what(self) -> str:
        """The lemma of an object or a complement that is no name."""
        words = [*self.objects, *filter(None, [self.complement])]
        return next((it.lemma for it in words if not it.named and it.pos != "PRON"), "")

    @property
    def obliques(self) -> list[tuple[str, Word]]:
        """What follows each preposition. In "gave Oda the key", Oda follows a silent "to"."""
        given = [("to", it) for it in self.word.below("dative") if it.pos != "ADP"]
        return [*given, *self.word.prepositions()]

    @property
    def is_asserted(self) -> bool:
        return self.mood == Mood.ASSERTED

    @property
    def is_past(self) -> bool:
        """By its first helper, if it has one, so "has died" is not."""
        return "Tense=Past" in (self.word.first("aux", "auxpass") or self.word).morph


def clauses_of(words: list[Word], language: str = "en") -> list[Clause]:
    is_question = any("?" in word.text for word in words[-3:] if not word.quoted)
    label = " ".join(word.lower for word in label_of(words) if not word.named)
    labelled = _mood_of_label(label) if label and language == "en" else None
    clauses = []
    for word in filter(_heads_clause, words):
        if is_question:
            mood = Mood.ASKED
        elif labelled:
            mood = labelled
        else:
            mood = _mood(word) if language == "en" else _foreign_mood(word)
        if _is_passive(word):
            agents = [it for by in word.below("agent") for it in by.below("pobj")]
            clauses.append(Clause(word, agents, subjects_of(word), mood, passive=True))
        else:
            objects = [_antecedent(it, word) for it in word.below(*OBJECTS)]
            if not objects and _lacks_object(word) and word.head:
                objects = [word.head]
            clauses.append(Clause(word, subjects_of(word), objects, mood))
    return clauses


def label_of(words: list[Word]) -> list[Word]:
    """The word or two before the colon of "Rumour: the mill is haunted"."""
    colon = next((word.index for word in words[1:3] if word.text == ":"), 0)
    return (
        words[:colon] if all(it.pos != "PRON" and it.tag != "VBD" for it in words[:colon]) else []
    )


def _mood_of_label(label: str) -> Mood | None:
    if HEADING.of(label):
        return Mood.PLANNED
    return {"plan": Mood.PLANNED, "say": Mood.SAID}.get(STANCE.of(label))


def _heads_clause(word: Word) -> bool:
    if word.pos in ("VERB", "AUX"):
        is_helper = word.tag in ("VAFIN", "VMFIN") and word.first("oc")  # In German, it leads.
        return word.dep not in HELPERS and not is_helper
    return bool(word.first(*SUBJECTS))


def _is_passive(verb: Word) -> bool:
    if verb.first(*PASSIVE_SUBJECTS, "auxpass", "agent"):
        return not verb.first("dobj") or bool(verb.first("auxpass"))
    if verb.tag != "VBN" or verb.first("aux", "dobj", *SUBJECTS) or not verb.head:
        return False
    return verb.dep in ("acl", "advcl") or (verb.dep == "conj" and _is_passive(verb.head))


def _lacks_object(verb: Word) -> bool:
    """As "hired" does in "the guide we hired"."""
    is_bare = not any(it.tag in (*RELATIVES, "WRB") for it in verb.children)
    return verb.dep == "relcl" and is_bare and bool(verb.first(*SUBJECTS))


def _antecedent(word: Word, verb: Word) -> Word:
    return verb.head if word.tag in RELATIVES and verb.dep == "relcl" and verb.head else word


def subjects_of(verb: Word) -> list[Word]:
    """Its own, or those that it shares with the verb above it."""
    if own := verb.below(*SUBJECTS, *PASSIVE_SUBJECTS):
        return [_antecedent(word, verb) for word in own]
    above = verb.head
    if above is None:
        return []
    if verb.dep in ("acl", "relcl"):
        # "The Gull is an inn that stands in Kest."
        return subjects_of(above.head) if above.dep == "attr" and above.head else [above]
    if verb.dep == "pcomp" and above.head:
        return subjects_of(above.head)
    if verb.dep == "xcomp" and above.first("dobj") and STANCE.of(above.lemma) != "promise":
        return above.below("dobj")
    return subjects_of(above) if verb.dep in ("conj", "xcomp", "advcl", "dep", "oc", "cj") else []


def stance_of(word: Word) -> str:
    """What a verb, or such as "able" or "rumour", makes of the clause that it introduces."""
    return STANCE.of(" ".join([word.lemma, *(it.lower for it in word.below("prt"))]))


def hedge_on(word: Word) -> str:
    """`doubt`, `almost` or `former`, if one of its adverbs or adjectives means that."""
    hedges = (HEDGE.of(it.lower) for it in word.below("advmod", "amod", "intj") if not it.named)
    return next(filter(None, hedges), "")


def _is_negated(verb: Word) -> bool:
    parts = verb.below("advmod", *SUBJECTS, *PASSIVE_SUBJECTS, *OBJECTS, "attr", "acomp")
    near = [*parts, *(it for part in parts for it in part.below("neg", "det", "preconj", "advmod"))]
    is_not_only = any(it.lower == "only" for it in near)
    return (bool(verb.first("neg")) and not is_not_only) or any(
        it.lower in NEGATIONS for it in near
    )


def _is_conditional(verb: Word) -> bool:
    return any(it.lower in CONDITIONS for it in verb.below("mark"))


def _mood(verb: Word) -> Mood:
    if verb.quoted:
        return Mood.SAID
    if (outer := _setting(verb)) != Mood.ASSERTED:
        return outer
    hedge = hedge_on(verb)
    if _is_negated(verb) or hedge == "almost":
        return Mood.NEGATED
    is_modal = any(it.tag == "MD" for it in verb.below("aux"))
    is_order = verb.head is None and verb.tag == "VB" and not verb.first(*SUBJECTS)
    if is_modal or is_order or any(map(_is_conditional, [verb, *verb.below("advcl")])):
        return Mood.PLANNED
    is_cited = any(it.lower == "according" for it in verb.below("prep"))
    return Mood.SAID if hedge == "doubt" or is_cited else Mood.ASSERTED


def _setting(verb: Word) -> Mood:
    """The mood that a clause gets from the one above it."""
    above, is_infinitive = verb.head, any(it.tag == "TO" for it in verb.below("aux"))
    if above is None:
        return Mood.PLANNED if is_infinitive else Mood.ASSERTED
    if verb.dep == "conj":
        is_whole = verb.first(*SUBJECTS, *PASSIVE_SUBJECTS) or (
            verb.tag in ("VBD", "VBZ") and _is_negated(above)
        )
        return _setting(above) if is_whole else _mood(above)
    if verb.dep == "pcomp":
        if above.lower == "without":
            return Mood.NEGATED
        is_done = above.lower in ("after", "by", "upon", "before", "while") and above.head
        return _mood(above.head) if is_done and above.head else Mood.PLANNED
    if verb.dep == "xcomp" or (verb.dep == "ccomp" and is_infinitive):
        governor = above.first("acomp") or above
        stance = stance_of(governor)
        if stance in ("manage", "know"):
            return _mood(above.head if above.dep == "acomp" and above.head else above)
        return {"fail": Mood.NEGATED, "say": Mood.SAID}.get(stance, Mood.PLANNED)
    if is_infinitive:
        return Mood.PLANNED
    if verb.dep == "ccomp" or (verb.dep == "acl" and verb.first("mark")):
        return _reported(verb, above)
    if verb.dep in ("csubj", "csubjpass"):
        return _mood(above)
    if verb.dep == "advcl" and (outer := _mood(above)) in (Mood.PLANNED, Mood.SAID):
        return outer
    return Mood.ASSERTED


def _reported(verb: Word, above: Word) -> Mood:
    """Under a word that takes no stance, a clause is only one that the writer ran on."""
    nouns = above.below(*SUBJECTS, "attr", "acomp") if above.lemma in ("be", "have") else []
    stances = [stance_of(it) for it in [above, *nouns] if not it.named and it.pos != "PRON"]
    stance = next(filter(None, stances), "")
    if verb.index < above.index and stance != "say":  # "We found a letter, he wants the crown."
        return _setting(above)
    if stance in ("know", "manage"):
        return Mood.ASSERTED if _mood(above) == Mood.ASSERTED else Mood.SAID
    if stance in ("plan", "promise", "request"):
        return Mood.PLANNED if verb.tag != "VBD" else Mood.SAID
    return Mood.SAID if stance or verb.first("mark") else _setting(above)


def _foreign_mood(verb: Word) -> Mood:
    """By what the pipelines mark in every language."""
    near = [verb, *verb.children, *(verb.head.children if verb.head and verb.dep == "oc" else [])]
    if verb.quoted or verb.dep == "ccomp":
        return Mood.SAID
    if any(
        it.dep == "ng" or "Polarity=Neg" in it.morph or "PronType=Neg" in it.morph for it in near
    ):
        return Mood.NEGATED
    helpers = [
        verb,
        *verb.below(*HELPERS),
        *([verb.head] if verb.head and verb.dep == "oc" else []),
    ]
    marks = ("Mood=Cnd", "Mood=Sub", "Mood=Imp", "Tense=Fut", "VerbForm=Inf")
    is_unreal = any(mark in it.morph for it in helpers for mark in marks)
    has_infinitive = any("VerbForm=Inf" in it.morph for it in verb.below("oc"))
    return Mood.PLANNED if is_unreal or has_infinitive else Mood.ASSERTED
