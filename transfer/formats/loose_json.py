"""JSON from other tools, where any value may be missing or of the wrong type."""

import json
import re
from typing import Any

from shards.readers.document import UnreadableFile

Record = dict[str, Any]

MAX_JSON_BYTES = 50 * 1024**2

# PostgreSQL stores neither, and JSON escapes can spell both.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Discord colours its `ansi` code blocks as a terminal does.
COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,30}m")
TRAILING_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[]}])')


def load_json(source: str) -> Any:
    """One JSON value, or a list of them where the file has one on each line."""
    try:
        try:
            return json.loads(source, strict=False)
        except json.JSONDecodeError as error:
            if error.msg == "Extra data":
                # Not splitlines(), which also cuts at U+2028 inside a message.
                return [_load_line(line, n) for n, line in enumerate(source.split("\n"), 1)]
            return json.loads(TRAILING_COMMA.sub(lambda found: found[1] or "", source))
    except json.JSONDecodeError as error:
        raise _damaged(error, error.lineno) from error
    except RecursionError as error:
        raise UnreadableFile("This JSON is nested too deeply to be an export.") from error
    except ValueError as error:
        raise UnreadableFile("This JSON holds a number that is too long to read.") from error


def _load_line(line: str, line_number: int) -> Any:
    try:
        return json.loads(line, strict=False) if line.strip() else None
    except json.JSONDecodeError as error:
        raise _damaged(error, line_number) from error


def _damaged(error: json.JSONDecodeError, line_number: int) -> UnreadableFile:
    return UnreadableFile(
        f"This JSON is damaged at line {line_number} ({error.msg.lower()}). Export it again."
    )


def record(value: Any) -> Record:
    return value if isinstance(value, dict) else {}


def records(value: Any) -> list[Record]:
    """The objects in a list, or in a mapping by id."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else []
    return [item for item in items if isinstance(item, dict)]


def string(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # or the id 12.0 would not be the id 12
    text = COLOUR_CODE.sub("", UNSTORABLE.sub("", str(value)))
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def strings(value: Any) -> list[str]:
    items = value if isinstance(value, list) else string(value).split(",")
    return [text for item in items if (text := string(item))]


def number(value: Any, default: float = 0) -> float:
    try:
        result = float(string(value))
    except ValueError:
        return default
    return result if abs(result) < 1e15 else default


def is_set(value: Any) -> bool:
    return bool(value) and string(value).lower() not in ("0", "false", "no")
