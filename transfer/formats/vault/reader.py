"""A vault's pages, read together into notes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from campaigns import placeholders
from knowledge.pages.parts import STATUSES
from shards.readers.document import UnreadableFile
from shards.readers.labels import is_secret_label
from shards.readers.markdown import read_markdown
from shards.readers.syntax import plain_words
from transfer.formats.bundle import Alias, Bundle, Field, Note, Target, Visibility
from transfer.formats.markup import clean_name, paragraphs
from transfer.formats.sessions import Section, date_in, named_session_number, sections
from transfer.formats.vault.blocks import rewrite_blocks, rewrite_html
from transfer.formats.vault.fields import fields_in, linked_targets
from transfer.formats.vault.links import LinkWriter, VaultIndex
from transfer.formats.vault.lookups import LookUps
from transfer.formats.vault.pages import Page
from transfer.formats.visibility import answer, is_secret_field
from transfer.formats.vocabulary import (
    ENTITY_KINDS,
    KINDS,
    PROPERTIES,
    RELATIONSHIPS,
    fold,
    look_up,
    words,
)

# As a note's type, these add nothing to its kind, where `tavern` or `villain` does.
BARE_KINDS = ENTITY_KINDS | words("npc, pc, person, place, nsc, ort, pnj, pj, personnage, lieu")


def read_vault(pages: list[Page], pictures: list[str]) -> Bundle:
    bundle = Bundle(["Markdown notes"])
    index = VaultIndex(pages, pictures)
    look_ups, tag_owners = LookUps(index), _tag_owners(pages)
    missing_pictures = 0
    for page in pages:
        with bundle.skipping(page.note.key):
            links = LinkWriter(page, index, partial(look_ups.answer, asker=page))
            _read_note(page, links)
            page.note.fields += _tag_fields(page.note, index, tag_owners)
            bundle.notes += _split_log(page.note)
            missing_pictures += links.missing_pictures
            if page.properties.is_damaged:
                bundle.warnings.append(
                    f"The front matter of {page.note.key} is not valid YAML. It was read line by "
                    "line, and the note is kept secret in case a mark was missed."
                )
    if missing_pictures:
        bundle.warnings.append(
            f"Pictures that the notes show but that are not among these files: {missing_pictures}."
        )
    return bundle


def _read_note(page: Page, links: LinkWriter) -> None:
    note = page.note
    text = links.rewrite(rewrite_html(rewrite_blocks(note.text)))
    note.text = re.sub(r"\n(?:[ \t]*+\n){2,}+", "\n\n", text).strip("\n").rstrip()
    blocks = read_markdown(note.text).blocks
    is_index = all(block.kind == "heading" or block.text == placeholders.QUERY for block in blocks)
    if placeholders.QUERY in text and is_index and note.kind not in ENTITY_KINDS:
        raise UnreadableFile("It holds only queries, which Canonkeep's own lists replace.")
    for address in page.properties.meaning("image")[:1]:
        links.picture(address.strip("![]").partition("|")[0], note.title, portrait=True)
    properties = list(_property_fields(page, links))
    if not (note.text or properties or note.kind):
        raise UnreadableFile("It is empty.")
    for field in properties + fields_in(blocks, links.targets):
        _add_field(note, field, links.index)


def _property_fields(page: Page, links: LinkWriter) -> Iterator[Field]:
    for label, values in page.properties.values.items():
        meaning = look_up(PROPERTIES, label)
        is_secret = is_secret_field(label)
        says_only_kind = meaning == "kind" and all(fold(v) == page.note.kind for v in values)
        is_a_mark = is_secret and answer(values[0]) is not None
        is_used = meaning in ("date", "session") and page.note.kind == "session"
        if meaning in ("aliases", "tags", "image", "publish", "visibility", "technical"):
            continue
        if says_only_kind or is_a_mark or is_used or fold(values[0]) == fold(page.note.title):
            continue
        value = links.rewrite(", ".join(values))
        visibility: Visibility = "secret" if is_secret or "%%" in value else "unmarked"
        shown = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.-]", " ", label.removeprefix("relationships."))
        pointed = linked_targets(value, links.targets)
        yield Field(shown.strip().capitalize(), plain_words(value), visibility, pointed)


def _add_field(note: Note, field: Field, index: VaultIndex) -> None:
    meaning = look_up(PROPERTIES, field.label)
    names = [clean_name(name) for name in re.split(r"[,;]", field.value)]
    if meaning == "aliases":
        visibility: Visibility = "secret" if field.visibility == "secret" else "unmarked"
        note.aliases += [Alias(name.strip('"“”'), visibility) for name in names]
    elif meaning == "description" and field.visibility != "secret":
        note.description = note.description or field.value
        if note.kind not in ENTITY_KINDS:
            note.fields.append(field)
    elif meaning == "kind" and fold(field.value) in BARE_KINDS:
        return
    elif meaning != "tags":
        if not field.targets and look_up(RELATIONSHIPS, field.label):
            pages = [page for name in names if (page := index.titled(name))]
            if len(pages) == len(names):
                field = replace(field, targets=tuple(_target(page.note) for page in pages))
        note.fields.append(field)


def _tag_owners(pages: list[Page]) -> dict[str, list[Note]]:
    """The notes named by a tag that they carry: `Dock Ward` for `city/ward/dock`."""
    owners = defaultdict(list)
    for note in (page.note for page in pages if page.note.kind in ENTITY_KINDS):
        name = set(fold(note.title).split()) - {"the", "s"}
        for tag in note.tags:
            if name <= set(fold(tag).split()) and name & set(fold(tag.split("/")[-1]).split()):
                owners[tag].append(note)
    return owners


def _tag_fields(note: Note, index: VaultIndex, owners: dict[str, list[Note]]) -> Iterator[Field]:
    """`group/harpers` is a relationship if the Harpers have a note, and `npc/dead` a status."""
    others = []
    for tag in note.tags:
        first, *rest = tag.split("/")
        last = (rest or [first])[-1]
        page = index.titled(last)
        named = owners[tag][0] if len(owners.get(tag, [])) == 1 else page and page.note
        relationship = look_up(RELATIONSHIPS, first) if rest else ""
        fits = relationship != "member_of" or note.kind == "character"
        if fold(last) in STATUSES or (rest and fold(first) == "status"):
            yield Field("Status", last)
        elif named is note or is_secret_label(last) or (not rest and look_up(KINDS, tag)):
            continue
        elif relationship and fits and named and named.kind in ENTITY_KINDS:
            yield Field(first.capitalize(), named.title, targets=(_target(named),))
        elif fold(first) == "type" and rest:
            if len(rest) > 1:
                yield Field("Type", last)
        else:
            others.append(tag)
    yield Field("Tags", ", ".join(others))


def _target(note: Note) -> Target:
    return Target(note.title, note.key, note.kind)


def _split_log(note: Note) -> list[Note]:
    """One file with a `Session N` heading for each evening is a note for each."""
    if note.kind in ENTITY_KINDS or len(re.findall(r"(?m)^#{1,6} .*\d", note.text)) < 2:
        return [note]
    evenings, others = _by_session(sections(note.text))
    if len(evenings) < 2:
        return [note]
    rest = paragraphs(part.text for part in others)
    return [replace(note, text=rest, kind="")] * bool(rest) + [
        replace(
            note,
            key=f"{note.key}#{number}",
            title=clean_name(first.heading),
            text=paragraphs([_under_heading(first), *(part.text for part in more)]),
            kind="session",
            session=number,
            date=date_in(first.heading),
        )
        for number, (first, *more) in evenings.items()
    ]


def _by_session(parts: list[Section]) -> tuple[dict[int, list[Section]], list[Section]]:
    """Each session's sections, and the rest. Numbers that begin again are of two logs, or none."""
    evenings: dict[int, list[Section]] = defaultdict(list)
    others: list[Section] = []
    current: int | None = None
    for part in parts:
        number = named_session_number(part.heading)
        if number is not None and number != current and number == min(evenings, default=None):
            return {}, parts
        # A heading with nothing under it is followed by its own sections, at whatever level.
        is_bare = current is not None and not _under_heading(evenings[current][0])
        if number is not None or not (part.is_nested or is_bare):
            current = number
        (others if current is None else evenings[current]).append(part)
    return evenings, others


def _under_heading(part: Section) -> str:
    return part.text.partition("\n")[2].strip("\n") if "%%" not in part.text else part.text
