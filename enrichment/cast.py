"""Everyone and everything that a source names: the campaign's entities, and the newcomers."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from rapidfuzz.distance import DamerauLevenshtein

from enrichment.findings import Named
from enrichment.language.candidates import Candidate, Use, skips_capitals
from enrichment.language.grammar.tidying import Span
from enrichment.language.marks import Link, links_in
from enrichment.language.meanings import kind_of_noun, meaning_of
from enrichment.language.mentions import MentionFinder
from enrichment.language.names import as_a_title, find_candidates
from enrichment.language.namesakes import LIVING, MIN_NICKNAME, MIN_UNMISTAKABLE, only_one, words_in
from enrichment.language.players import players_in
from enrichment.language.register import Register
from enrichment.text.packing import is_terse
from enrichment.text.sentences import Sentence
from prose.names import loose_key
from prose.spellings import spellings_of
from prose.words import FUNCTION_WORDS, PRONOUNS, is_word

# That a link's label such as "the mayor" is wanted as an alias, which would link every mayor.
COMMON_LABEL_CHANCE = 0.4
# What a word may mean that makes a longer name of a known one.
IN_FULL_NAMES = ("name", "role", "location", "faction", "item", "document", "event")


class Cast:
    """Every sub-agent works out the same cast from the same text, so none waits for another.

    `is_note` tells whether a title is that of a note, which a link may lead to as well.
    """

    def __init__(
        self,
        known: Iterable[Named],
        sentences: Sequence[Sentence] = (),
        language: str = "en",
        is_note: Callable[[str], object] = lambda _: False,
    ) -> None:
        self.language, self.is_terse = language, is_terse(sentences)
        self.newcomers: dict[Named, Candidate] = {}
        self.new_aliases: list[tuple[Candidate, Named]] = []
        self._sentences, self._is_note = sentences, is_note
        self._members = list(known)
        self._register = Register(self._members)
        self._known_keys = {loose_key(name) for name, _ in self._register.spellings}
        self._settled: dict[str, list[Span]] = {}
        self._found: dict[str, list[Span]] = {}
        # Open text is read first and alone, so that nothing of a secret gets into what it names.
        told = [it for it in sentences if not it.secret]
        withheld = [it for it in sentences if it.secret]
        self._open_text = "\n".join(it.text for it in told)
        self._secret_text = "\n".join(it.text for it in withheld)
        self._finder = self._secret_finder = self._take_in(told)
        self.openly_named = set(self.newcomers)
        if withheld:
            self._register = self._register.renewed(self._members)
            self._secret_finder = self._take_in(withheld)

    @cached_property
    def mention_counts(self) -> Counter[str]:
        return Counter(named.name for it in self._sentences for named in self.named_in([it]))

    @cached_property
    def in_headings(self) -> set[Named]:
        return set(self.named_in(it for it in self._sentences if it.heading))

    @cached_property
    def spells(self) -> set[Named]:
        return {named for named, candidate in self.newcomers.items() if candidate.is_spell}

    def is_known(self, name: str) -> bool:
        return loose_key(name) in self._known_keys

    def mentions(self, text: str) -> Iterator[Span]:
        if text not in self._found:
            is_secret = text in self._secret_text and text not in self._open_text
            finder = self._secret_finder if is_secret else self._finder
            self._found[text] = finder.find(text, self._settled.get(text, []))
        return iter(self._found[text])

    def named_in(self, sentences: Iterable[Sentence]) -> list[Named]:
        found = (named for sentence in sentences for *_, named in self.mentions(sentence.text))
        return list(dict.fromkeys(found))

    def resolve(self, name: str, *, mistyped: bool = True) -> Named | None:
        """Who a name means, if only one: exactly, by a part of their name, or slightly mistyped."""
        key, matches = loose_key(name), self._register.called(name)
        if mistyped and not matches and len(key) > MIN_NICKNAME:
            matches = [
                named
                for spelling, named in self._register.spellings
                if DamerauLevenshtein.distance(key, loose_key(spelling), score_cutoff=1) == 1
            ]
        return only_one(matches or self.namesakes(name, "character"))

    def namesakes(self, name: str, kind: str) -> list[Named]:
        """Those of whose name this is a shorter or a fuller form."""
        return self._register.namesakes(name, kind)

    def _take_in(self, sentences: Sequence[Sentence]) -> MentionFinder:
        """Adds their newcomers. Those of sentences that were taken in before stay as they are."""
        spellings, language = [name for name, _ in self._register.spellings], self.language
        keys = set(map(loose_key, spellings))
        candidates = find_candidates(
            sentences,
            spellings,
            lambda name: loose_key(name) in keys,
            language,
            self._is_note,
            players=players_in(self._sentences, self.is_known),
        )
        # Links, full names and frequent spellings first, so that the others can attach to them.
        candidates.sort(key=lambda it: (not it.linked, -len(words_in(it.name)), -len(it.uses)))
        cases = {form for it in candidates for form in spellings_of(it.name, language)[1:]}
        if language != "en":  # "Borins" is only Borin's.
            candidates = [it for it in candidates if it.linked or it.name not in cases]
        links = [(it, link) for it in sentences if not it.heading for link in links_in(it)]
        targets = {loose_key(link.label): link.name for _, link in links if link.label}
        for candidate in candidates:
            self._admit(candidate, targets.get(loose_key(candidate.name), ""))
        for sentence, link in links:
            self._admit_label(sentence, link)
        self._settle_aliases()
        self._settled = self._settled_mentions(candidates, links) | self._settled
        return MentionFinder(self._register, language, is_hurried=skips_capitals(sentences))

    def _admit(self, candidate: Candidate, label_of: str) -> None:
        """`label_of` is where a link with these words leads."""
        if not candidate.linked and (meant := only_one(self._register.called(label_of))):
            self._register.spell(candidate.name, meant)
            if _is_poor_alias(candidate.name, meant):
                candidate.chance = COMMON_LABEL_CHANCE
            self.new_aliases.append((candidate, meant))
            return
        if not candidate.linked and (meant := self._misspelt(candidate)):
            self._register.spell(candidate.name, meant)
            return
        if not candidate.linked and self._is_run_together(candidate):
            return
        namesakes = self.namesakes(candidate.name, candidate.kind)
        if candidate.linked:  # Its own page, unless it is only short for someone's name.
            is_short = len(namesakes) == 1 and {*words_in(candidate.name)} < {
                *words_in(namesakes[0].name)
            }
            namesakes = namesakes if is_short and namesakes[0] not in self.newcomers else []
        if len(namesakes) == 1:
            self._register.spell(candidate.name, namesakes[0])
            self.new_aliases.append((candidate, namesakes[0]))
        elif not namesakes and (candidate.linked or not self._is_fragment(candidate)):
            named = Named(candidate.name, candidate.kind)
            self.newcomers[named] = candidate
            self._register.add(named)

    def _misspelt(self, candidate: Candidate) -> Named | None:
        """Not if the two stand side by side, and a short name not if it is spelt so every time."""
        meant = self._register.misspelt_as(candidate.name)
        if candidate.kind == "character":
            meant = meant or self._register.possessing(candidate.name)
        if not meant or (len(candidate.uses) > 1 and len(candidate.name) < MIN_UNMISTAKABLE):
            return None
        right = words_in(meant.name)
        beside = (
            it.sentence.text[: it.start] + it.sentence.text[it.end :] for it in candidate.uses
        )
        return None if any(right[0] in words_in(text) for text in beside) else meant

    def _is_run_together(self, candidate: Candidate) -> bool:
        """A known name that only happens to stand beside another capital: "gave Ilse Bram's"."""
        words = re.findall(r"[^\s-]+", candidate.name)
        others = [word for word in words if not self.is_known(word.removesuffix("'s"))]
        if len(others) == len(words) or len(candidate.uses) > 1 or self.language != "en":
            return False
        return not others or (is_word(others[-1]) and meaning_of(others[-1]) not in IN_FULL_NAMES)

    def _is_fragment(self, candidate: Candidate) -> bool:
        """ "The Horn", where there is a Horn of Kest."""
        key = loose_key(candidate.name)
        return self.language == "en" and is_word(key) and bool(self._register.sharing(key))

    def _admit_label(self, sentence: Sentence, link: Link) -> None:
        label, target = link.label.removesuffix("'s"), only_one(self._register.called(link.name))
        words = loose_key(label).split()
        if not (words and target) or self._register.called(label):
            return
        if words[0] in PRONOUNS | FUNCTION_WORDS or len(words) > len(words_in(link.name)) + 2:
            return
        is_part = {*words} <= {*loose_key(link.name).split()}
        alias = Candidate(label, [Use(sentence, link.start, link.end)], kind=target.kind)
        if is_part or not label.islower() or not all(map(is_word, words)):
            alias.name = as_a_title(label)
            self._register.spell(alias.name, target)
            if _is_poor_alias(label, target):
                alias.chance = COMMON_LABEL_CHANCE
        elif any(loose_key(it.name) == loose_key(label) for it, _ in self.new_aliases):
            return
        else:
            alias.chance = COMMON_LABEL_CHANCE
        self.new_aliases.append((alias, target))

    def _settle_aliases(self) -> None:
        """A newcomer brings its other names with it; anyone else is offered them."""
        brought, offered, earlier = defaultdict(list), [], set(self._members)
        for alias, named in self.new_aliases:
            if named not in earlier and alias.chance > COMMON_LABEL_CHANCE:
                brought[named].append(alias)
            else:
                offered.append((alias, named))
        settled = {}
        for named, others in brought.items():
            candidate = self.newcomers.pop(named)
            uses = candidate.uses + [use for other in others for use in other.uses]
            is_someone = named.kind not in LIVING and any(it.kind == "character" for it in others)
            kind = "character" if is_someone and named.kind != "faction" else named.kind
            settled[named] = Named(named.name, kind, tuple(other.name for other in others))
            self.newcomers[settled[named]] = replace(
                candidate,
                uses=sorted(uses, key=lambda use: use.sentence.position),
                chance=max(it.chance for it in (candidate, *others)),
            )
        self.new_aliases = [(alias, settled.get(named, named)) for alias, named in offered]
        self._members += [named for named in self.newcomers if named not in earlier]
        if settled:
            self._register = self._register.renewed(self._members, settled)

    def _settled_mentions(
        self, candidates: list[Candidate], links: list[tuple[Sentence, Link]]
    ) -> dict[str, list[Span]]:
        """By a sentence's text: its links, and the places where a candidate was found."""
        places = {(it.text, link.start, link.end): link.name for it, link in links}
        for candidate in candidates:
            for use in candidate.uses:
                if not use.written.islower() or not is_word(use.written):
                    places.setdefault((use.sentence.text, use.start, use.end), candidate.name)
        settled = defaultdict(list)
        for (text, start, end), name in places.items():
            if named := only_one(self._register.called(name)):
                settled[text].append((start, end, named))
        return settled


def _is_poor_alias(label: str, named: Named) -> bool:
    """ "Ring" would link every ring, and "the Varn residence" is not Ilse Varn."""
    *others, last = words_in(label) or [""]
    kind = kind_of_noun(last) if is_word(last) else None
    if named.kind not in LIVING:
        return bool(kind) and not others
    return kind in ("location", "faction") and last not in words_in(named.name)
