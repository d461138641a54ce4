"""Everyone and everything that a source names: the campaign's entities, and the newcomers."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import process
from rapidfuzz.distance import DamerauLevenshtein

from enrichment.findings import Named
from enrichment.language.lexicon import TITLES, kind_of_noun
from enrichment.language.names import Candidate, find_candidates
from enrichment.text.packing import is_terse
from enrichment.text.sentences import Sentence
from prose.names import NameFinder, loose_key
from prose.spellings import without_article
from prose.words import FUNCTION_WORDS, is_everyday

MIN_NICKNAME = 4


class Cast:
    """Every sub-agent works out the same cast from the same text, so none waits for another."""

    def __init__(self, known: Iterable[Named], sentences: Sequence[Sentence] = ()) -> None:
        self._by_key: dict[str, list[Named]] = defaultdict(list)
        self._by_word: dict[str, list[Named]] = defaultdict(list)
        self._forms_by_start: dict[str, list[tuple[str, Named]]] = defaultdict(list)
        self._spellings: list[tuple[str, Named]] = []
        self.newcomers: dict[Named, Candidate] = {}
        self.new_aliases: list[tuple[Candidate, Named]] = []
        for named in known:
            self._add(named)
        self._known_keys = set(self._by_key)
        candidates = find_candidates(sentences, [n for n, _ in self._spellings], self.is_known)
        # Full names and frequent spellings first, so that the others can attach to them.
        candidates.sort(
            key=lambda c: (-len(_bare_words(c.name)), -c.name.count(" "), -len(c.sentences))
        )
        for candidate in candidates:
            self._admit(candidate)
        self._settle_aliases()
        spellings = [*self._spellings, *self._short_forms()]
        self._finder = NameFinder((without_article(name), named) for name, named in spellings)
        self.is_terse = is_terse(sentences)
        self.mention_counts = Counter(
            named.name for sentence in sentences for named in self.named_in([sentence])
        )

    def is_known(self, name: str) -> bool:
        return loose_key(name) in self._known_keys

    def mentions(self, text: str) -> Iterator[tuple[int, int, Named]]:
        return iter(self._finder.find(text))

    def named_in(self, sentences: Iterable[Sentence]) -> list[Named]:
        found = (named for sentence in sentences for *_, named in self.mentions(sentence.text))
        return list(dict.fromkeys(found))

    def resolve(self, name: str, *, mistyped: bool = True) -> Named | None:
        """Who a name means, if only one: exactly, by a part of their name, or slightly mistyped."""
        key = loose_key(name)
        if mistyped and key not in self._by_key and len(key) > MIN_NICKNAME:
            near = process.extract(
                key, list(self._by_key), scorer=DamerauLevenshtein.distance, score_cutoff=1
            )
            key = near[0][0] if len(near) == 1 else key
        matches = self._by_key.get(key) or self.namesakes(name, "character")
        return matches[0] if len(set(matches)) == 1 else None

    def namesakes(self, name: str, kind: str) -> list[Named]:
        """Those of whose name this is a shorter or a fuller form."""
        words = _bare_words(name)
        sharing = dict.fromkeys(n for word in words for n in self._by_word.get(_stub(word), []))
        return [named for named in sharing if _is_other_form(words, kind, named)]

    def _short_forms(self) -> Iterator[tuple[str, Named]]:
        """A character also goes by one of their names, even where nobody has recorded that."""
        for members in self._by_word.values():
            for named in members:
                for word in _bare_words(named.name) if named.kind == "character" else []:
                    if len(word) > 2 and not is_everyday(word) and not self._by_key.get(word):
                        yield word.capitalize(), named

    def _add(self, named: Named) -> None:
        for spelling in (named.name, *named.aliases):
            self._spell(spelling, named)
        for word in _bare_words(named.name):
            self._by_word[_stub(word)].append(named)
        for form in _forms(named.name):
            self._forms_by_start[form[:1]].append((form, named))

    def _spell(self, spelling: str, named: Named) -> None:
        self._by_key[loose_key(spelling)].append(named)
        self._spellings.append((spelling, named))

    def _admit(self, candidate: Candidate) -> None:
        if meant := self._misspelt(candidate):
            self._spell(candidate.name, meant)
            return
        namesakes = self.namesakes(candidate.name, candidate.kind)
        if len(namesakes) == 1:
            self._spell(candidate.name, namesakes[0])
            self.new_aliases.append((candidate, namesakes[0]))
        elif not namesakes and not self._is_fragment(candidate):
            named = Named(candidate.name, candidate.kind)
            self.newcomers[named] = candidate
            self._add(named)

    def _misspelt(self, candidate: Candidate) -> Named | None:
        """A name seen once that drops or swaps a letter of another. Mara is not Mira, though."""
        key = loose_key(candidate.name)
        if len(candidate.sentences) > 1 or len(key) < MIN_NICKNAME:
            return None
        for form, named in self._forms_by_start[key[:1]]:
            if DamerauLevenshtein.distance(form, key, score_cutoff=1) != 1:
                continue
            if sorted(form) == sorted(key) or (len(form) > len(key) and form[-1] == key[-1]):
                return named
        return None

    def _is_fragment(self, candidate: Candidate) -> bool:
        """A word of a longer name that shows no life of its own."""
        key = loose_key(candidate.name)
        longer = [n for n in self._by_word.get(_stub(key), []) if key in _bare_words(n.name)]
        return bool(longer) and len(candidate.sentences) == 1

    def _settle_aliases(self) -> None:
        """A newcomer brings its other names with it; only a known entity is offered them."""
        aliases = defaultdict(list)
        for candidate, named in self.new_aliases:
            if named in self.newcomers:
                aliases[named].append(candidate)
        self.new_aliases = [pair for pair in self.new_aliases if pair[1] not in aliases]
        settled = {}
        for named, others in aliases.items():
            candidate = self.newcomers.pop(named)
            for other in others:
                candidate.sentences += other.sentences
                candidate.votes += other.votes
                candidate.acts |= other.acts
            candidate.sentences.sort(key=lambda sentence: sentence.position)
            names = tuple(other.name for other in others)
            settled[named] = replace(named, kind=candidate.kind, aliases=names)
            self.newcomers[settled[named]] = candidate
        self._spellings = [(name, settled.get(named, named)) for name, named in self._spellings]
        for table in (self._by_key, self._by_word):
            for members in table.values():
                members[:] = [settled.get(named, named) for named in members]


def _bare_words(name: str) -> list[str]:
    words = loose_key(name).split()
    return [word for word in words if word not in TITLES | FUNCTION_WORDS] or words


def _forms(name: str) -> list[str]:
    return [" ".join(_bare_words(name)), *_bare_words(name)]


def _stub(word: str) -> str:
    return word[:MIN_NICKNAME]


def _is_other_form(words: list[str], kind: str, named: Named) -> bool:
    theirs = _bare_words(named.name)
    if words == theirs and len(words) > 1:
        return True
    if named.kind == "faction" and len(words) == 1:
        return words[0] == f"{theirs[0]}s"  # "the Harrows", of the Harrow Family
    if len(words) == len(theirs) >= 3 and kind == named.kind and words[:-1] == theirs[:-1]:
        return words[-1] in theirs[-1] or theirs[-1] in words[-1]  # "… Hall" and "… Guildhall"
    if named.kind not in ("character", "creature") or kind not in (
        named.kind,
        "character",
        "other",
    ):
        return False
    if set(words) <= set(theirs):
        return not all(kind_of_noun(word) for word in words)
    if set(theirs) < set(words):
        return kind != "other" and theirs[0] in (words[0], words[-1])
    is_nickname = len(words) == 1 < len(theirs) and len(words[0]) >= MIN_NICKNAME
    return is_nickname and theirs[0].startswith(words[0]) and len(theirs[0]) > len(words[0]) + 2
