"""Which lines of Markdown are the GM's secret. Where the extent is in doubt, more is secret."""

import re
import textwrap
from collections.abc import Callable

from shards.readers.comments import Line, Secret, lines_of
from shards.readers.labels import has_secret_tag, is_secret_label, is_secret_title
from shards.readers.syntax import (
    FENCE,
    HEADING,
    LIST_ITEM,
    RULE,
    UNDERLINE,
    closes_fence,
    split_containers,
)

CALLOUT = re.compile(r"\[!([^\[\]]{1,60})\][+-]?(.*)")
FIELD = re.compile(r"(?:\[.\] )?([^:：|.!?]{1,60})(::|[:：]|\.(?=[*_]))[*_]*+(.*)")
BOLD_LINE = re.compile(r"(\*\*|__)[^*_]{1,60}\1:?\s*$")
BELOW_EVERY_HEADING = 7


def separate(text: str) -> tuple[list[str], list[tuple[int, Secret]]]:
    """The open lines, and each secret with the number of open lines that come before it."""
    lines = lines_of(text)
    open_lines: list[str] = []
    secrets: list[tuple[int, Secret]] = []
    index = 0
    while index < len(lines):
        line = lines[index]
        if end := _secret_end(lines, index):
            secrets.append((len(open_lines), _secret_of(lines[index:end])))
        else:
            if not line.comments or split_containers(line.visible + " ")[1].strip():
                open_lines.append(line.visible)
            secrets.extend((len(open_lines), comment) for comment in line.comments)
        index = end or index + 1
        # A secret between two blank lines leaves one, as if it had never been there.
        after_blank = not open_lines or not open_lines[-1].strip()
        if (end or line.comments) and after_blank and index < len(lines):
            index += not lines[index].written.strip()
    return open_lines, secrets


def _secret_of(lines: list[Line]) -> Secret:
    marked = textwrap.dedent("\n".join(line.written for line in lines)).strip()
    readable = "\n".join(map(_without_comment_markers, lines))
    return Secret(marked, textwrap.dedent(readable))


def _without_comment_markers(line: Line) -> str:
    parts, position = [], 0
    for comment in line.comments:
        start = line.written.index(comment.marked, position)
        parts += [line.written[position:start], comment.readable]
        position = start + len(comment.marked)
    return "".join(parts) + line.written[position:]


def _secret_end(lines: list[Line], index: int) -> int | None:
    """If a secret starts at this line, the index of the first line after it."""
    if lines[index].is_code or not lines[index].visible:
        return None
    containers, content = split_containers(lines[index].visible)
    depth = containers.count(">")
    if fence := FENCE.match(content):
        return _fence_end(lines, index, fence[1]) if _is_secret_fence(lines, index, fence) else None
    if level := _heading_level(lines, index):
        secret = is_secret_title(content.lstrip("# "))
        return _section_end(lines, index, level, depth) if secret else None
    if depth and (callout := CALLOUT.match(content)):
        secret = any(map(is_secret_label, callout[1].split("|"))) or is_secret_title(callout[2])
        return _until(lines, index, lambda at: _leaves_quote(lines, at, depth)) if secret else None
    field = FIELD.match(content)
    labelled = field and is_secret_label(field[1], speaker=field[2] != "::")
    stands_alone = (field and labelled and not field[3].strip()) or (
        BOLD_LINE.match(content) and is_secret_label(content, speaker=True)
    )
    if stands_alone and not LIST_ITEM.search(containers):
        return _section_end(lines, index, BELOW_EVERY_HEADING, depth)
    if labelled or stands_alone or has_secret_tag(content):
        return _until(lines, index, lambda at: _leaves_item(lines, at, containers))
    return None


def _until(lines: list[Line], start: int, ends: Callable[[int], bool]) -> int:
    following = range(start + 1, len(lines))
    end = next((at for at in following if not lines[at].is_code and ends(at)), len(lines))
    while end > start + 1 and not lines[end - 1].written.strip():
        end -= 1
    return end


def _is_secret_fence(lines: list[Line], index: int, fence: re.Match[str]) -> bool:
    kind, _, title = fence[2].lower().partition(" ")
    if is_secret_label(kind.removeprefix("ad-")) or is_secret_title(title):
        return True
    options = lines[index + 1 : index + 5] if kind.startswith("ad-") else []
    for line in options:
        key, colon, value = split_containers(line.visible)[1].partition(":")
        if not colon:
            break
        if key.lower() == "title":
            return is_secret_title(value.strip())
    return False


def _fence_end(lines: list[Line], start: int, marker: str) -> int:
    markers = [marker]
    for index in range(start + 1, len(lines)):
        content = split_containers(lines[index].visible)[1]
        if closes_fence(content, markers[-1]):
            markers.pop()
            if not markers:
                return index + 1
        elif (inner := FENCE.match(content)) and inner[2]:
            markers.append(inner[1])
    return len(lines)


def _heading_level(lines: list[Line], index: int) -> int:
    containers, content = split_containers(lines[index].visible)
    if heading := HEADING.match(content):
        return len(heading[1])
    below = lines[index + 1].visible if index + 1 < len(lines) else ""
    if content and not containers.strip() and UNDERLINE.match(below):
        starts_paragraph = not index or not lines[index - 1].visible.strip()
        if starts_paragraph or is_secret_label(content):
            return 1 if "=" in below else 2
    return 0


def _section_end(lines: list[Line], start: int, level: int, depth: int) -> int:
    fences: list[str] = []

    def ends(index: int) -> bool:
        containers, content = split_containers(lines[index].visible)
        if fences and closes_fence(content, fences[-1]):
            fences.pop()
        elif (fence := FENCE.match(content)) and fence[2].startswith("ad-"):
            fences.append(fence[1])
        if depth and _leaves_quote(lines, index, depth):
            return True
        nested = fences or containers.count(">") > depth or LIST_ITEM.match(containers)
        # A last line above a rule looks like an underlined heading, but may be the secret itself.
        is_sentence = content.endswith((".", "!", "?")) and not content.startswith("#")
        return not nested and not is_sentence and 0 < _heading_level(lines, index) <= level

    return _until(lines, start, ends)


def _starts_block(lines: list[Line], index: int) -> bool:
    """Whether a line interrupts a paragraph, as a secret label over a section of its own does."""
    line = lines[index].visible.lstrip("> ")
    if any(start.match(line) for start in (LIST_ITEM, HEADING, RULE, FENCE)):
        return True
    is_title = BOLD_LINE.match(line) or line.rstrip().endswith(":") or _heading_level(lines, index)
    return bool(is_title) and is_secret_label(line, speaker=True)


def _leaves_quote(lines: list[Line], index: int, depth: int) -> bool:
    """Prose straight under a quote's last line still belongs to the quote."""
    containers, content = split_containers(lines[index].visible)
    if containers.count(">") >= depth or (lines[index].comments and not content):
        return False
    above = lines[index - 1]
    follows_prose = above.comments or split_containers(above.visible)[1]
    return not content or not follows_prose or _starts_block(lines, index)


def _leaves_item(lines: list[Line], index: int, own_containers: str) -> bool:
    """A labelled paragraph or list item takes its wrapped and indented lines with it."""
    line = lines[index].visible
    containers, content = split_containers(line)
    if not content:
        return False
    if _indent(line) > _indent(own_containers):
        return False
    above = lines[index - 1]
    after_blank = not above.comments and not split_containers(above.visible)[1]
    if LIST_ITEM.search(containers) and not after_blank:
        return bool(LIST_ITEM.search(own_containers))
    next_field = re.match(r"\*\*[^*]{1,40}(?::\*\*|\*\*:)|[\w ]{1,40}::", content)
    return after_blank or bool(next_field) or _starts_block(lines, index)


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip("> "))
