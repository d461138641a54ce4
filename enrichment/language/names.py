"""Finding the names in a source without a model: which there are, and what each one is."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from enrichment.language.lexicon import NOT_NAMES, TITLES, is_past, is_verb, kind_of_noun
from enrichment.language.phrases import ADVERBS, ARTICLE, noun_phrase, phrase_kind
from enrichment.language.players import players_in
from enrichment.language.spans import TOKEN, capitalised_spans, marked_names, opens_clause
from enrichment.text.packing import is_terse
from enrichment.text.sentences import Sentence
from prose.names import NameFinder, loose_key
from prose.spellings import without_article
from prose.words import is_everyday, is_word

GOES_TO = re.compile(
    r"\b(?:in|into|inside|near|outside|beneath|reached|entered|(?:went|goes|go|came|back|headed|"
    r"heads?|travell?ed|sailed|rode|fled|got|escaped|flew|returned|"
    r"moved|road|way|portal) (?:to|for)|"
    r"(?:arrived?s?|stay(?:ed|s)?|met|camped) at|(?:is|was|comes|hails) from) (?:the )?$"
)
DEALS_WITH = re.compile(
    r"\b(?:met|meets?|asked|told|thanked|hired|killed|fought|rescued|impressed|named|called|"
    r"(?:spoke|speaking|talked|talk|chatted|report|mention it|note) (?:to|with)) $"
)
BELONGS_TO = re.compile(r"\b(?:members? of|joined|joins|works? for|agents? of|leader of) the $")
APPOSITIVE = re.compile(
    rf"(?:[\"”]?,[\"”]? | \(| [-–—]+ |: | (?:is|was) {ADVERBS})(?={ARTICLE} |(?:his|her|their) )"
)
DESCRIPTOR = re.compile(r"([\w-]+)(?:,| named| called| known as| of)? [\"“(]?(?:[Tt]he )?$")
ACTS = re.compile(rf" {ADVERBS}([a-z]+)")


@dataclass(slots=True)
class Candidate:
    """A name, and what the source shows about it."""

    name: str
    sentences: list[Sentence] = field(default_factory=list)
    votes: Counter[str] = field(default_factory=Counter)
    linked: bool = False
    mid_sentence: bool = False
    acts: bool = False
    has_article: bool = False

    @property
    def kind(self) -> str:
        return self.votes.most_common(1)[0][0] if self.votes else "other"


def find_candidates(
    sentences: Sequence[Sentence], known: Sequence[str], is_known: Callable[[str], bool]
) -> list[Candidate]:
    """The likely names in a source, leaving out those that are `known` already."""
    prose = [sentence for sentence in sentences if not sentence.heading]
    links = [link for sentence in prose for link in marked_names(sentence)]
    marked = {loose_key(link.name): link.name for link in links}
    linked = {loose_key(link.name) for link in links if link.is_link}
    whole_names = NameFinder((without_article(name), name) for name in [*known, *marked.values()])
    lower_case = {word for s in prose for word in TOKEN.findall(s.text) if word.islower()}
    players = players_in(sentences, is_known) - linked
    found: dict[str, Candidate] = {}
    for sentence in prose:
        for start, end in _name_spans(_without_label(sentence), whole_names):
            written = sentence.text[start:end]
            if is_known(written) or loose_key(written) in players:
                continue
            key = loose_key(written)
            candidate = found.setdefault(key, Candidate(marked.get(key, written)))
            candidate.linked = key in linked
            _observe(candidate, sentence, start, end)
    for name, _, kind in set(links):
        if kind and loose_key(name) in found:
            found[loose_key(name)].votes[kind] += 5
    for candidate in found.values():
        _weigh_own_words(candidate)
    terse = is_terse(sentences)
    return [it for it in found.values() if _is_name(it, lower_case, terse=terse)]


def _without_label(sentence: Sentence) -> str:
    """The text with the label of "**Owner** Ilse Varn" blanked out."""
    label = re.match(r"\*\*(\w+)\*\* +[\[A-Z]", sentence.raw)
    if label and is_word(label[1]):
        return " " * len(label[1]) + sentence.text[len(label[1]) :]
    return sentence.text


def _name_spans(text: str, whole_names: NameFinder[str]) -> list[tuple[int, int]]:
    whole = [(start, end) for start, end, _ in whole_names.find(text)]
    spans = []
    for start, end in capitalised_spans(text):
        first, _, rest = text[start:end].partition(" ")
        is_opening = rest[:1].isupper() and opens_clause(text, start)
        if is_opening and _is_mere_opener(first, text[end:]):
            start += len(first) + 1
        for pair in re.finditer(r"\b[Tt]he ([A-Z]\w+) and ([A-Z]\w+) ([a-z]+)", text):
            if pair.start(1) <= start < pair.end(2) and kind_of_noun(pair[3]) == "location":
                start, end = pair.start(1), pair.end(2)  # "the Rose and Crown inn"
        spans.append((start, end))
    kept: list[tuple[int, int]] = []
    for start, end in sorted({*whole, *spans}, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return kept


def _is_mere_opener(word: str, after: str) -> bool:
    """As in "Visited Hlam" or "Suddenly Mirelle", but not "Captain Voss" or "Black Harbour"."""
    word = word.lower()
    if word in TITLES or not is_word(word):
        return False
    does = ACTS.match(after)
    is_subject = after.startswith((",", ":", " (")) or (does is not None and is_verb(does[1]))
    is_order = not is_subject and is_word(f"{word.removesuffix('e')}ing")
    return is_order or is_past(word) or (word.endswith("ly") and is_word(word[:-2]))


def _observe(candidate: Candidate, sentence: Sentence, start: int, end: int) -> None:
    before, after = sentence.text[max(0, start - 60) : start], sentence.text[end:]
    has_article = before.lower().endswith("the ")
    candidate.has_article |= has_article or sentence.text.startswith("The ", start)
    votes = candidate.votes
    candidate.sentences.append(sentence)
    candidate.mid_sentence |= not opens_clause(sentence.text, start)
    if (apposed := APPOSITIVE.match(after)) and (
        kind := phrase_kind(noun_phrase(after[apposed.end() :]))
    ):
        votes[kind] += 8
    if (descriptor := DESCRIPTOR.search(before)) and (kind := kind_of_noun(descriptor[1])):
        link = descriptor[0][len(descriptor[1]) :].strip(" (").split(" ")[0]
        is_epithet = kind == "character" or (kind != "location" and "(" not in before)
        if link in ("named", "called", "known"):
            votes[kind] += 8
        elif link == "," and re.search(r"\b(?:his|her|their|[Tt]he|'s) [\w -]{0,25}, $", before):
            votes[kind] += 3
        elif (link == "of" and _is_settlement(descriptor[1])) or (link == "" and is_epithet):
            votes[kind] += 5
    following = ACTS.match(after)
    if following and has_article and kind_of_noun(following[1]) == "location":
        votes["location"] += 3
    if following and is_verb(following[1]):
        candidate.acts = True
        if following[1] not in ("is", "was", "lies") and not re.search(r"\b(?:of|in) $", before):
            votes["faction" if has_article else "character"] += 1 if has_article else 2
    if re.match(r" and [A-Z]\w+ [a-z]+ed\b|, who\b", after) and not has_article:
        candidate.acts = True
        votes["character"] += 2
    if GOES_TO.search(before) and not after.startswith("'s"):
        votes["location"] += 3
    if DEALS_WITH.search(before):
        votes["character"] += 2
    if re.search(r"\b(?:runs|owns|kept|keeps) the $", before):
        votes["location"] += 3
    if re.search(r"\b(?:stole|steals?|recover(?:ed)?|wields|carries|forged) the $", before):
        votes["item"] += 3
    if BELONGS_TO.search(before) or (has_article and re.match(" (?:are|were|have) ", after)):
        votes["faction"] += 4
    if re.search(r"\b(?:on|On|around|until) $", before) and not has_article:
        votes["time"] += 1
    if re.match(r"'s [a-z]", after) and not has_article:
        votes["character"] += 1
    if re.search(r"\b(?:owners?|proprietor|Ward|District|streets|gates|outskirts) of $", before):
        votes["location"] += 3
    if re.search(r"\b(?:potion|scroll|cast|casts|casting|game|rounds)(?: of)? $", before):
        votes["rule"] += 9


def _is_settlement(noun: str) -> bool:
    return noun.lower() in ("city", "town", "village", "kingdom", "port", "isle", "island")


def _weigh_own_words(candidate: Candidate) -> None:
    words = candidate.name.removeprefix("The ").split()
    votes = candidate.votes
    if len(words) < 2:
        return
    first = words[0].lower().rstrip(".")
    head = first if words[1] == "of" or first in ("mount", "lake", "fort", "house") else words[-1]
    kind = kind_of_noun(head)
    if first in TITLES and (first != "old" or not kind):
        votes["character"] += 12
    elif head in ("Guard", "Guards", "Rangers", "Hunters", "Riders", "Thieves"):
        votes["faction"] += 6
    elif "Guide to" in candidate.name:
        votes["document"] += 9
    if kind:
        # An inn may be called The Drowned Dragon, so only some nouns settle the matter.
        votes[kind] += 6 if kind in ("location", "faction", "event") or head == first else 2
    elif not candidate.has_article and not all(map(is_everyday, words)):
        is_shop_sign = words[0].endswith("'s") or all(is_word(word) for word in words)
        if not is_shop_sign and not words[-1].endswith("'s"):
            votes["character"] += 2


def _is_name(candidate: Candidate, lower_case: set[str], *, terse: bool) -> bool:
    words = [word.lower() for word in TOKEN.findall(candidate.name)]
    if not words or candidate.kind in ("time", "rule") or len(candidate.name) < 3:
        return False
    if words[-1] in NOT_NAMES or words[-1] in TITLES - {"king", "queen"}:
        return False
    is_backed = candidate.votes or candidate.linked or candidate.acts
    if not (is_backed or (candidate.mid_sentence and (terse or len(candidate.sentences) > 1))):
        return False
    if len(words) > 1:
        is_explained = max(candidate.votes.values(), default=0) > 2
        is_used = candidate.linked or candidate.mid_sentence or candidate.acts
        return is_used or is_explained or not any(map(is_word, words))
    (word,) = words
    if candidate.linked:
        return not is_everyday(word) or candidate.acts
    if not is_word(word):
        return candidate.mid_sentence or bool(candidate.votes) or candidate.acts
    if kind_of_noun(word) or kind_of_noun(word.removesuffix("s")):
        return False
    if word in lower_case or is_everyday(word):
        is_person = candidate.votes["character"] >= (4 if word in lower_case else 2)
        return (candidate.mid_sentence and is_person) or candidate.votes["character"] >= 8
    is_inflected = word.endswith(("ed", "ing", "ly")) or (word[-1] == "s" and is_word(word[:-1]))
    return bool(candidate.votes) and (candidate.mid_sentence or not is_inflected)
