"""Entities by every spelling of their names, and by the words in them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from enrichment.findings import Named
from enrichment.language.namesakes import (
    LIVING,
    bare_words,
    is_nickname,
    is_other_form,
    is_slip,
    only_one,
    without_ordering,
    words_in,
)
from prose.names import loose_key

STUB = 3


class Register:
    def __init__(self, members: Iterable[Named] = ()) -> None:
        self.spellings: list[tuple[str, Named]] = []
        self._by_key: dict[str, list[Named]] = defaultdict(list)
        self._by_stub: dict[str, list[Named]] = defaultdict(list)
        self._by_initial: dict[str, list[tuple[str, Named]]] = defaultdict(list)
        for named in members:
            self.add(named)
        unsorted = [(without_ordering(name), named) for name, named in self.spellings]
        for name, named in [it for it in unsorted if not self.called(it[0])]:
            self.spell(name, named)

    def add(self, named: Named) -> None:
        for spelling in (named.name, *named.aliases):
            self.spell(spelling, named)
        words = words_in(named.name)
        for word in words:
            self._by_stub[word[:STUB]].append(named)
        keys = {loose_key(spelling) for spelling in (named.name, *named.aliases)}
        for form in keys | set(words if named.kind in LIVING else []):
            self._by_initial[form[:1]].append((form, named))

    def renewed(
        self, members: Iterable[Named], replaced: Mapping[Named, Named] | None = None
    ) -> "Register":
        """Another register, which keeps the spellings that this one has learnt."""
        renewed = Register(members)
        for name, named in self.spellings:
            if not renewed.called(name):
                renewed.spell(name, (replaced or {}).get(named, named))
        return renewed

    def spell(self, spelling: str, named: Named) -> None:
        self._by_key[loose_key(spelling)].append(named)
        self.spellings.append((spelling, named))

    def called(self, name: str) -> list[Named]:
        return self._by_key.get(loose_key(name), [])

    def sharing(self, word: str) -> list[Named]:
        """Those with this word in their names."""
        return [it for it in self._near([word]) if word in words_in(it.name)]

    def namesakes(self, name: str, kind: str) -> list[Named]:
        """Those of whose name this is a shorter or a fuller form."""
        return [it for it in self._near(words_in(name)) if is_other_form(name, kind, it)]

    def short_for(self, word: str) -> list[Named]:
        """The characters who may go by this one word, even where nobody has recorded that."""
        living = [it for it in self._near([word]) if it.kind in LIVING]
        named = [it for it in living if word in bare_words(it.name.partition(" of ")[0])]
        return named or [it for it in living if is_nickname(word, it.name)]

    def misspelt_as(self, name: str) -> Named | None:
        key = loose_key(name)
        forms = self._by_initial.get(key[:1], [])
        return only_one([named for form, named in forms if is_slip(key, form)])

    def possessing(self, word: str) -> Named | None:
        """Whose "brams" is, with the apostrophe left out."""
        owners = self.called(word[:-1]) if word.endswith("s") else []
        return only_one([it for it in owners if it.kind in LIVING])

    def _near(self, words: list[str]) -> list[Named]:
        near = (named for word in words for named in self._by_stub.get(word[:STUB], []))
        return list(dict.fromkeys(near))
