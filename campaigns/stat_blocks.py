"""The YAML of a `statblock` fence, as Fantasy Statblocks writes it, reworded as Markdown."""

import re
from collections.abc import Iterator
from typing import TypeAlias

import yaml

Value: TypeAlias = "str | list[Value] | dict[str, Value]"

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_DEEPEST = 8
_ENTRY_START = re.compile(r"\n(?=[^\s#-])")
_ABILITIES = ("STR", "DEX", "CON", "INT", "WIS", "CHA")
_KIND = ("size", "type", "subtype", "alignment")
_ABOVE_ABILITIES = {"ac": "ac_class", "hp": "hit_dice", "speed": ""}
_LABELS = {
    "ac": "Armor Class",
    "hp": "Hit Points",
    "cr": "Challenge",
    "saves": "Saving Throws",
    "skillsaves": "Skills",
    "modifier": "Initiative",
    **dict.fromkeys(("monster", "creature", "extends"), "Based on"),
}
# These tell the plug-in how to draw the block, and say nothing of the creature.
_SETTINGS = {"layout", "image", "dice", "render", "bestiary", "export", "statblock"}
_SETTINGS |= {"columns", "columnwidth", "columnheight", "forcecolumns"}


def read_stat_block(source: str) -> tuple[str, str]:
    """The creature's name, and the rest as Markdown. Keys of any game are kept."""
    entries = {key: value for key, value in _entries(source) if value and key not in _SETTINGS}
    name = _words(entries.pop("name", "")) or _words(entries.get("monster", ""))
    size, kind, subtype, alignment = (_words(entries.pop(key, "")) for key in _KIND)
    kind = " ".join(filter(None, [size, kind, subtype and f"({subtype})"]))
    kind = ", ".join(filter(None, [kind, alignment]))
    defences = [
        _line(key, entries.pop(key), _words(entries.pop(note, "")) if note else "")
        for key, note in _ABOVE_ABILITIES.items()
        if key in entries
    ]
    abilities = _abilities(entries.get("stats", ""))
    if abilities:
        del entries["stats"]
    lines = [_line(key, it) for key, it in entries.items() if not _is_section(key, it)]
    sections = [_section(key, it) for key, it in entries.items() if _is_section(key, it)]
    blocks = [kind and f"*{kind}*", "\n".join(defences), abilities, "\n".join(lines), *sections]
    return name, "\n\n".join(filter(None, blocks))


def _entries(source: str) -> Iterator[tuple[str, Value]]:
    """Each key is read alone, so that a slip in one leaves the others as they should be."""
    for entry in _ENTRY_START.split(source):
        value = _parsed(entry)
        if isinstance(value, dict):
            yield from ((key.lower().rstrip("+"), it) for key, it in value.items())
        elif isinstance(value, list):  # The rest of a list, in a block that was cut in two.
            yield "", value
        elif not entry.lstrip().startswith("#") and entry.strip():
            key, _, rest = entry.partition(":")
            words = re.sub(r"(?m)^[\s-]*(?:\"?(?:name|desc)\"?:)?|[\"\\]", " ", rest)
            yield (key.strip(" \n\"'").lower(), words) if rest else (entry.strip(), " ")


def _parsed(source: str) -> "Value | None":
    """From events rather than objects: depth stays bounded, and no alias is expanded."""
    open_lists: list[list[Value]] = [[]]
    try:
        for event in yaml.parse(source, Loader=_LOADER):
            if isinstance(event, yaml.CollectionStartEvent):
                open_lists.append([])
            elif isinstance(event, yaml.CollectionEndEvent):
                items = open_lists.pop()
                open_lists[-1].append(_closed(items, isinstance(event, yaml.MappingEndEvent)))
            elif isinstance(event, yaml.NodeEvent):
                open_lists[-1].append(getattr(event, "value", ""))
            if len(open_lists) > _DEEPEST:
                return None
    except (yaml.YAMLError, UnicodeError):
        return None
    return next(iter(open_lists[0]), None)


def _closed(items: list[Value], is_mapping: bool) -> Value:
    if is_mapping:
        return dict(zip(map(_words, items[::2]), items[1::2], strict=True))
    match items:
        case [[str(name)]]:  # YAML takes a bare [[link]] for a list in a list.
            return f"[[{name}]]"
    return items


def _words(value: Value) -> str:
    if isinstance(value, dict):
        if value.keys() == {"name", "desc"}:
            return f"{_words(value['name'])} {_words(value['desc'])}"
        return ", ".join(f"{_label(key)} {_words(it)}" for key, it in value.items())
    if isinstance(value, list):
        return ", ".join(filter(None, map(_words, value)))
    return " ".join(value.split())


def _label(key: str) -> str:
    words = " ".join(key.replace("_", " ").split())
    return _LABELS.get(key) or " ".join(word[:1].upper() + word[1:] for word in words.split())


def _line(key: str, value: Value, note: str = "") -> str:
    words = _words(value)
    if key in ("saves", "skillsaves"):
        words = re.sub(r"(?<=\w )(?=\d+(?:,|$))", "+", words)
    return (f"**{_label(key)}** {words}" if key else words) + (f" ({note})" if note else "")


def _abilities(stats: Value) -> str:
    scores = [_words(score) for score in stats] if isinstance(stats, list) else []
    if len(scores) != len(_ABILITIES):
        return ""
    return "\n".join(
        f"|{'|'.join(row)}|" for row in (_ABILITIES, [":-:"] * len(scores), map(_score, scores))
    )


def _score(score: str) -> str:
    if re.fullmatch(r"[0-9]{1,3}", score):
        return f"{score} ({(int(score) - 10) // 2:+})"
    return score.replace("|", "\\|")


def _is_feature(item: Value) -> bool:
    return isinstance(item, dict) and bool({"name", "desc"} & item.keys())


def _is_section(key: str, value: Value) -> bool:
    if key in ("saves", "skillsaves") or not isinstance(value, list):
        return False
    return key in ("spells", "") or any(map(_is_feature, value))


def _section(key: str, items: Value) -> str:
    heading = [f"### {_label(key)}"] if key else []
    return "\n\n".join([*heading, *map(_feature, items)])


def _feature(item: Value) -> str:
    if not isinstance(item, dict) or not _is_feature(item):
        return _words(item)
    rest = dict(item)
    name, text = _words(rest.pop("name", "")).rstrip("."), rest.pop("desc", "")
    parts = [name and f"***{name}.***", text if isinstance(text, str) else _words(text)]
    return " ".join(filter(None, [*parts, _words(rest)]))
