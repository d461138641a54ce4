"""Links, embeds and inline look-ups, resolved against the other files of a vault."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from urllib.parse import unquote

from campaigns.placeholders import missing_picture
from prose.wikilinks import BEFORE_SECTION, WIKILINK, Wikilink, fit_to_line
from shards.readers.comments import Line, lines_of
from shards.readers.syntax import plain_words
from transfer.formats.archive import is_picture
from transfer.formats.bundle import Image, Target
from transfer.formats.markup import clean_name, wikilink
from transfer.formats.vault.pages import Page, name_from_stem
from transfer.formats.vocabulary import ENTITY_KINDS, KINDS, fold, look_up

LINK = re.compile(
    r"(?P<ticks>`++)(?P<code>[^`\n]++)(?P=ticks)"
    rf"|(?P<embed>!?)(?:{WIKILINK.pattern}"
    r"|\[(?P<label>[^\[\]\n]{0,400}+)\]\((?:<(?P<spaced>[^<>\n]{1,600}+)>"
    r"|(?P<address>(?:[^()\"\n]|\([^()\n]{0,80}\)){1,600}+))(?:\s*\"[^\"\n]{0,200}\")?\))"
)
PASTED_PICTURE = re.compile(r"<?data:image/[\w+.-]{1,20};base64,[\w+/=]*+>?")
OUTSIDE = re.compile(r"[a-z][a-z0-9+.-]{1,20}:(?! )|//", re.IGNORECASE)
SAME_PAGE_MENU = re.compile(r"\s*+(?:\[[^\[\]]*+\]\(#[^()]*+\)[\s|·•~]*+){2,}+")
# A picture's size, or the ITS theme's words for it, where a caption would stand.
PICTURE_LAYOUT = re.compile(
    r"(?:[\dx| ]|cover|right|left|center|[hw](?:tiny|small|med|tall|full))*+"
)
BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z0-9-]{1,60}$")


class VaultIndex:
    def __init__(self, pages: Iterable[Page], pictures: Iterable[str]) -> None:
        self.pages = {page.note.key: page for page in pages}
        self._by_name: dict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted([*self.pages, *pictures], key=lambda path: (path.count("/"), path)):
            self._by_name[posixpath.basename(_key(path))][_key(path)] = path
        self._by_title: dict[str, list[Page]] = defaultdict(list)
        for page in self.pages.values():
            for name in {fold(page.note.title), *(fold(a.name) for a in page.note.aliases)}:
                self._by_title[name].append(page)

    def path(self, address: str, origin: str) -> str:
        """Beside the note, then from the vault's top, then anywhere, as Obsidian looks."""
        wanted = _key(address.strip().replace("\\", "/"))
        found = self._by_name.get(posixpath.basename(wanted), {})
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(_key(origin)), wanted))
        ending = "/" + re.sub(r"^(?:\.{0,2}/)+", "", wanted)
        anywhere = (path for key, path in found.items() if f"/{key}".endswith(ending))
        return found.get(beside) or next(anywhere, "")

    def titled(self, name: str) -> Page | None:
        """The one page with this title or alias."""
        pages = self._by_title.get(fold(name), [])
        return pages[0] if len(pages) == 1 else None


class LinkWriter:
    """Rewrites one page's links, and remembers what each of them points at."""

    def __init__(self, page: Page, index: VaultIndex, write_code: Callable[[str], str]) -> None:
        self.page, self.index, self.write_code = page, index, write_code
        self.targets: dict[str, Target] = {}
        self.missing_pictures = 0

    def rewrite(self, text: str) -> str:
        text = PASTED_PICTURE.sub("pasted-picture.png", text)
        lines = (line.written if line.is_code else self._prose(line) for line in lines_of(text))
        return "\n".join(lines)

    def picture(self, address: str, caption: str = "", *, portrait: bool = False) -> Image | None:
        path = self.index.path(address, self.page.note.key)
        if not is_picture(path):
            self.missing_pictures += 1
            return None
        image = Image(path, caption or PurePosixPath(path).stem, portrait)
        self.page.note.images.append(image)
        return image

    def _prose(self, line: Line) -> str:
        """A secret look-up brings its own `%%`, which inside a comment would end that comment."""
        written = line.written
        for comment in line.comments:
            if comment.marked.startswith("%%"):
                answered = LINK.sub(self._unmarked_answer, comment.marked)
                written = written.replace(comment.marked, answered, 1)
        return "\n".join(map(self._line, written.split("\n")))

    def _unmarked_answer(self, found: re.Match[str]) -> str:
        answer = self.write_code(found["code"]) if found["code"] else ""
        return answer.replace("%%", "").replace("`", "") if "%%" in answer else found[0]

    def _line(self, line: str) -> str:
        if SAME_PAGE_MENU.fullmatch(line):
            return ""
        start = line[:40]
        return LINK.sub(lambda found: self._link(found, start), BLOCK_ID.sub("", line))

    def _link(self, found: re.Match[str], line_start: str) -> str:
        if found["code"]:
            # A look-up may answer with links, but never with another look-up.
            answer = self.write_code(found["code"]).replace("`", "")
            return LINK.sub(lambda link: self._link(link, line_start), answer) or found[0]
        if found["wiki_address"]:
            address, label, _ = Wikilink.of(found)
            label = label.replace("\\|", "|")
        else:
            address, label = (found["spaced"] or found["address"]).strip(), found["label"]
            if OUTSIDE.match(address):
                # A picture from elsewhere is never fetched, so it becomes a link.
                return f"[{label or 'Picture'}]({address})" if found["embed"] else found[0]
            address = unquote(address)
        address, _, section = (part.strip() for part in address.partition("#"))
        if is_picture(address):
            caption = "" if PICTURE_LAYOUT.fullmatch(label) else clean_name(label.split("|")[0])
            if image := self.picture(address, caption):
                return f"![{clean_name(image.caption)}]({image.address})"
            return missing_picture(clean_name(posixpath.basename(address)))
        if not address:
            return label or section
        section = "" if section.startswith("^") else section
        # An embed shows no label, which would only push out its heading.
        link = self._to_note(address, section, "" if found["embed"] else label)
        return fit_to_line(found["embed"] + link, line_start)

    def _to_note(self, address: str, section: str, label: str) -> str:
        """An embedded note is not copied in: what it would show may be secret."""
        file = PurePosixPath(re.sub(r"(?i)(\.md)+$", "", address))
        label = "" if label.lower().endswith(".md") else plain_words(label)
        page = self.index.pages.get(self.index.path(address, self.page.note.key))
        if page is None and (page := self.index.titled(file.name)):
            label = label or file.name
        if page:
            name = page.note.title
            target = Target(name, page.note.key, page.note.kind)
            # A link by an alias must not carry the true name along.
            if fold(label) in {fold(alias.name) for alias in page.note.aliases} - {fold(name)}:
                name = label if page.note.kind in ENTITY_KINDS else name
        else:
            name = name_from_stem(file.name)
            if name != file.name and label and _long_words(label) == _long_words(name):
                name = label
            kinds = (look_up(KINDS, folder) for folder in reversed(file.parent.parts))
            target = Target(clean_name(name), kind=next(filter(None, kinds), ""))
        if section and fold(section) == fold(label):
            # `[Bakers](guilds.md#Bakers)` is about the bakers, not about all guilds.
            target = Target(clean_name(label), kind=target.kind)
        link = wikilink(name, label or (name + BEFORE_SECTION + section if section else ""))
        self.targets[link] = target
        return link


def _long_words(name: str) -> set[str]:
    return {word for word in fold(name).split() if len(word) > 2}


def _key(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold().removesuffix(".md")
