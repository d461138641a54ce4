"""The labelled values in a note's text: `**Status:** dead`, `ally:: [[Tam]]` and lists of links."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from knowledge.pages.parts import (
    BOLD_FIELD,
    LABEL,
    LONGEST_LABEL_WORDS,
    LONGEST_VALUE,
    inline_fields,
)
from prose.wikilinks import WIKILINK
from shards.readers.document import Block
from shards.readers.syntax import plain_words, split_containers
from transfer.formats.bundle import Field, Target, Visibility
from transfer.formats.visibility import is_secret_field
from transfer.formats.vocabulary import (
    CONNECTION_HEADINGS,
    EVIDENT_LABELS,
    PROPERTIES,
    RELATIONSHIPS,
    TRAIT_LABELS,
    bare,
    look_up,
)

# These forms are common in prose, so they need a known label, or only links after it.
LOOSE_FIELD = re.compile(
    rf"\*\*({LABEL})\*\*\s*(?:[-–—] )?(.*)|({LABEL})\s?[:：]\s*(.*)|\|?\s*\**({LABEL}):?\**\s*\|"
    r"((?:\\\||[^|])+)\|?"
)
LINKS_ONLY = re.compile(r"(?:(?:the |and |&|[\s,;/])*+\0)++(?:\.?|\s*(?:[(,;:]|[-–—] ).*)")
LINK_THEN_ROLE = re.compile(rf"\0\s*(?:\(|[-–—:,]\s*)({LABEL})\s*(?:[).,;].*)?")
ROLE_THEN_LINK = re.compile(rf"({LABEL})\s+(\0.*)")
# Under these headings a list of links means the same on any kind of note.
LISTED_RELATIONSHIPS = {
    *("friend_of", "enemy_of", "allied_with", "knows", "employs", "owns"),
    *("member_of_by", "located_at_by", "parent_of"),
}


def linked_targets(value: str, targets: Mapping[str, Target]) -> tuple[Target, ...]:
    """What a value points at, if it is only links: `west of [[Hale]]` is not in Hale."""
    links: list[str] = []
    value = value.replace("\\|", "|").replace("**", "")
    marked = WIKILINK.sub("\0", value)
    if LINKS_ONLY.fullmatch(marked):
        before_remark = re.split(r"\(|[-–—] ", marked)[0]
        links = [link[0] for link in WIKILINK.finditer(value)][: before_remark.count("\0")]
    return tuple(targets.get(link) or Target(plain_words(link)) for link in links)


def fields_in(blocks: Iterable[Block], targets: Mapping[str, Target]) -> list[Field]:
    found: list[tuple[str, Field]] = []
    heading = ""
    for block in blocks:
        if block.kind == "heading":
            heading = block.text
        elif block.kind != "code" and not re.match(r"> \[!stat", block.text):
            found += [(heading, field) for field in _block_fields(block, heading, targets)]
    # A label that recurs under several headings describes those, not the note's subject.
    headings: dict[str, set[str]] = defaultdict(set)
    for heading, field in found:
        if field.visibility != "secret" and bare(heading) not in CONNECTION_HEADINGS:
            headings[bare(field.label)].add(heading)
    return [field for _, field in found if len(headings[bare(field.label)]) < 2]


def _block_fields(block: Block, heading: str, targets: Mapping[str, Target]) -> Iterator[Field]:
    in_connections = bare(heading) in CONNECTION_HEADINGS
    heads_a_list = look_up(RELATIONSHIPS, heading) in LISTED_RELATIONSHIPS
    list_label = heading if heads_a_list else "Connection" if in_connections else ""
    lines = block.text.split("\n")
    is_wide_table = block.kind == "table" and lines[0].strip("| ").count("|") > 1
    for line in lines[block.kind == "table" :] if not is_wide_table else []:
        containers, content = split_containers(line.rstrip())
        if len(content) > LONGEST_VALUE or re.search(r"\t| {2}[-*+]", containers):
            continue
        pairs = list(inline_fields(content)) or _labelled(content, targets)
        if not pairs and list_label and containers.strip("> "):
            pairs = _listed(content, list_label, in_connections)
        for label, value in pairs:
            pointed = linked_targets(value, targets)
            visibility: Visibility = "secret" if block.secret else "public"
            is_reference = label == list_label and not pointed
            if len(label.split()) <= LONGEST_LABEL_WORDS and not is_reference:
                visibility = "secret" if is_secret_field(label) else visibility
                yield Field(label, plain_words(value), visibility, pointed, quote=content)


def _labelled(content: str, targets: Mapping[str, Target]) -> list[tuple[str, str]]:
    if found := BOLD_FIELD.fullmatch(content):
        return [(found[1], found[2])]
    if found := LOOSE_FIELD.fullmatch(content):
        label, value = (group.strip() for group in found.groups() if group is not None)
        is_known = look_up(RELATIONSHIPS, label) or look_up(PROPERTIES, label) == "aliases"
        # `**Old Hall** [[Masons]]` starts with a name, not with a label.
        is_a_tie = label[1:].islower() and linked_targets(value, targets)
        if is_known or is_a_tie or bare(label) in EVIDENT_LABELS | TRAIT_LABELS:
            return [(label, value)]
    return []


def _listed(content: str, list_label: str, in_connections: bool) -> list[tuple[str, str]]:
    """`[[Tam]] (brother)`, `Sworn to [[Tam]]`, or a bare link under its list's label."""
    link = WIKILINK.search(content)
    if not link:
        return []
    marked = WIKILINK.sub("\0", content.replace("**", ""))
    if in_connections and (found := LINK_THEN_ROLE.fullmatch(marked)):
        role = re.sub(r"(?i)^(?:his|her|their|my|an?|the) ", "", found[1])
        return [(role if len(role.split()) <= 3 else list_label, link[0])]
    if in_connections and (found := ROLE_THEN_LINK.fullmatch(marked)):
        role = re.sub(r"(?i) (?:the|an?)$", "", found[1])
        states_a_tie = look_up(RELATIONSHIPS, role) or re.search(r" (of|to|with|for|by)$", role)
        return [(role, content[link.start() :])] if states_a_tie else []
    return [(list_label, content)] if marked.startswith("\0") else []
