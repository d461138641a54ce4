"""What the writer of a sentence linked or emphasised."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from enrichment.language.meanings import kind_of_noun
from enrichment.text.sentences import Sentence, said_in
from prose.addresses import note_linked_by
from prose.names import loose_key
from prose.plain import LINK
from prose.wikilinks import LINK_OR_EMBED, Wikilink
from prose.words import words_of

MAX_NAME_WORDS = 8
ANY_LINK = re.compile(f"{LINK_OR_EMBED.pattern}|!?{LINK.pattern}")
EMPHASIS = re.compile(r"\*+([^*\n]{2,60})\*+")
FILE_ENDING = re.compile(r"\.[a-z][a-z\d]{1,5}$")
DATED = re.compile(r"\d+[-/.]\d+")
# The file that stands for its folder in a site made of notes.
FOLDERS_OWN = ("index", "_index")


class Link(NamedTuple):
    """`start` and `end` are those of its words in the sentence's text."""

    start: int
    end: int
    name: str
    label: str
    folders: tuple[str, ...]

    @property
    def kind(self) -> str | None:
        """What a folder such as `NPCs/` says that it is."""
        return next(filter(None, map(kind_of_noun, reversed(self.folders))), None)


def links_in(sentence: Sentence) -> Iterator[Link]:
    """The links to pages, as opposed to files, days and headings."""
    done = 0
    for markup in ANY_LINK.finditer(sentence.raw):
        link = Wikilink.of(markup) if markup["wiki_address"] else note_linked_by(markup[0])
        if link is None:
            continue
        shown, name = said_in(markup[0]), said_in(link.name.removesuffix(".md"))
        folders = link.target.split("/")[:-1]
        if name in FOLDERS_OWN:
            name = said_in(folders.pop()) if folders else ""
        if " " in shown and loose_key(shown) == loose_key(name) and " " not in name:
            name = shown  # "ilse-varn.md"
        found = shown and re.compile(rf"(?<!\w){re.escape(shown)}").search(sentence.text, done)
        if link.embed or not found:
            continue
        done = found.end()
        is_page = any(map(str.isalpha, name)) and not (
            FILE_ENDING.search(name) or DATED.match(name)
        )
        if is_page and len(words_of(name)) <= MAX_NAME_WORDS:
            label = "" if link.section else said_in(link.label)
            yield Link(*found.span(), name, label, tuple(folders))


def is_in_italics(words: str, sentence: Sentence) -> bool:
    return bool(re.search(rf"(?<![*\w])([*_]){re.escape(words)}\1(?![*\w])", sentence.raw))


def stressed_in(sentence: Sentence) -> Iterator[str]:
    """Capitalised words in bold, in italics or in a Markdown link, which tell where a name ends."""
    written = [it[1] for it in EMPHASIS.finditer(sentence.raw)]
    written += [it[0] for it in LINK.finditer(sentence.raw) if "#" not in it[0]]
    for markdown in written:
        name = said_in(markdown).strip(' "“”.,:')
        words = words_of(name)
        is_titled = all(word[0].isupper() or word in ("of", "the", "and") for word in words)
        is_plain = name[:1].isupper() and not re.search(r"[\d:/#?!(&]|[a-z],", name)
        if is_titled and is_plain and 1 < len(words) <= MAX_NAME_WORDS:
            yield name
