"""What a Markdown file says about itself: its title, its kind and who may read it."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from shards.readers.document import UnreadableFile
from shards.readers.labels import is_secret_label, is_secret_title
from shards.readers.markdown import split_secrets
from shards.readers.syntax import plain_words
from transfer.formats.bundle import Alias, Note
from transfer.formats.markup import clean_name
from transfer.formats.sessions import date_in, named_session_number, session_number_in
from transfer.formats.vault.properties import Properties, split_front_matter
from transfer.formats.visibility import marked_visibility
from transfer.formats.vocabulary import (
    ENTITY_KINDS,
    KINDS,
    STANDINGS,
    TEMPLATE_FOLDERS,
    bare,
    fold,
    look_up,
)

FIRST_HEADING = re.compile(r"\s*+# ++(.{1,300})(?:\n|$)")
TAG_LINE = re.compile(r"(?im)^(?:\W{0,3}tags?[:*]{1,4} *+)?((?:#[^\W\d][\w/-]*+[ ,]*+)++)$")
INLINE_TYPE = re.compile(r"(?im)^[-* ]{0,4}(?:type|kind)[*:]{2,4} *+([^\n]{1,40})$")
TEMPLATE_MARK = re.compile(r"<%[*_-]? ?+(?:tp\.|await |let |const )|\{\{(?:title|NAME|VALUE)\b")
INDEX_NAMES = ("index", "readme", "overview", "moc", "home", "dashboard")


@dataclass(slots=True)
class Page:
    """A note whose text is still as the vault has it."""

    note: Note
    properties: Properties


def read_page(path: str, text: str, top_folder: str = "") -> Page:
    file = PurePosixPath(path)
    if any(bare(folder) in TEMPLATE_FOLDERS for folder in file.parent.parts):
        raise UnreadableFile("It is a template.")
    if TEMPLATE_MARK.search(re.sub(r"`[^`]*+`", "", text)):
        raise UnreadableFile("It is a template.")
    properties, body = split_front_matter(text)
    if any(label.startswith("excalidraw") for label in properties.values):
        raise UnreadableFile("It is an Excalidraw drawing.")
    aliases = _aliases(properties)
    title, body = _title(file.stem, properties, aliases, body)
    note = Note(path, title, body, folder="/".join(file.parent.parts))
    note.aliases = [Alias(name) for name in aliases]
    open_text = split_secrets(body)[0]
    listed = [*properties.meaning("tags"), *TAG_LINE.findall(open_text)]
    note.tags = list(dict.fromkeys(re.findall(r"[^\s,#]+", " ".join(listed))))
    declared = properties.meaning("kind") + INLINE_TYPE.findall(open_text[:1_000])
    note.kind = _kind(note, file.stem, declared, top_folder)
    if note.kind == "session":
        _number_session(note, file.stem, properties)
    hints = (look_up(STANDINGS, hint) for hint in [*declared, *reversed(file.parent.parts)])
    note.standing = next(filter(None, hints), "lore")
    note.visibility = marked_visibility(properties.values) or "unmarked"
    tag_lines = re.findall(r"[^\s,#]+", " ".join(TAG_LINE.findall(body[:300])[:1]))
    labels = [part for tag in note.tags + tag_lines for part in tag.split("/")]
    if (
        properties.is_damaged
        or any(map(is_secret_label, [*labels, *file.parent.parts]))
        or any(map(is_secret_title, (file.stem, title)))
    ):
        note.visibility = "secret"
    return Page(note, properties)


def name_from_stem(stem: str) -> str:
    """`old-mill` reads as `Old Mill`; a name with capitals or spaces is left as it is."""
    stem = re.sub(r" [0-9a-f]{32}$", "", stem)
    if not _is_slug(stem) or date_in(stem):
        return stem
    return " ".join(word[:1].upper() + word[1:] for word in re.split(r"[-_]+", stem)).strip()


def _is_slug(stem: str) -> bool:
    return stem.islower() and " " not in stem


def _aliases(properties: Properties) -> list[str]:
    values = properties.meaning("aliases")
    names = values[0].split(",") if len(values) == 1 else values
    return [name for value in names if (name := clean_name(plain_words(value)))]


def _title(stem: str, properties: Properties, aliases: list[str], body: str) -> tuple[str, str]:
    """Obsidian names a note by its file, but a slug or a date stands in for a better name."""
    found = FIRST_HEADING.match(body)
    is_plain = (
        found and not re.search(r"%%|<!--|`|<span", found[1]) and not is_secret_title(found[1])
    )
    heading = plain_words(found[1]) if found and is_plain else ""
    is_one_of_many = re.search(r"(?m)^# ", body[found.end() :]) if found else False
    title = name_from_stem(stem)
    if _is_slug(stem) or not re.search(r"[^\W\d_]", stem) or bare(stem) in INDEX_NAMES:
        spelled = [alias for alias in aliases if fold(alias) == fold(stem)]
        given = [*spelled, *properties.meaning("name"), "" if is_one_of_many else heading]
        title = next(filter(None, given), title)
    if found and heading and fold(heading) in (fold(title), fold(stem)):
        body = body[found.end() :]
    return clean_name(title) or "Untitled", body


def _kind(note: Note, stem: str, declared: list[str], top_folder: str) -> str:
    typed_tags = [tag.split("/")[1] for tag in note.tags if re.match("(?i)(type|category)/", tag)]
    for hint in map(plain_words, declared + typed_tags):
        if kind := look_up(KINDS, hint) or look_up(KINDS, hint.rpartition("/")[2]):
            return kind
    if any(named_session_number(name) is not None for name in (stem, note.title)):
        return "session"
    if bare(stem) in INDEX_NAMES or look_up(KINDS, stem) in _folder_kinds(note.folder):
        return ""
    for folder in [*reversed(note.folder.split("/")), top_folder]:
        if kind := look_up(KINDS, folder):
            last_word = fold(note.title).rpartition(" ")[2]
            is_a_list = last_word.endswith("s") and look_up(KINDS, last_word) == kind
            return "" if is_a_list else kind
        if look_up(STANDINGS, folder) == "reference":
            break
    # `npc/ally` says what a note is, but `place/harbour` only where its subject is.
    for first, *rest in (tag.split("/") for tag in note.tags):
        kind = look_up(KINDS, first)
        is_a_timeline = kind == "event" and first.endswith("s")
        if kind and not is_a_timeline and (not rest or kind in ("character", "item", "creature")):
            return kind
    return ""


def _folder_kinds(folder: str) -> set[str]:
    return {look_up(KINDS, part) for part in folder.split("/")} & {*ENTITY_KINDS, "session"}


def _number_session(note: Note, stem: str, properties: Properties) -> None:
    stated = (session_number_in(value) for value in [*properties.meaning("session"), stem])
    numbers = [*stated, named_session_number(note.title)]
    note.session = next((number for number in numbers if number is not None), None)
    dates = map(date_in, [*properties.meaning("date"), stem, note.title])
    note.date = next(filter(None, dates), "")
