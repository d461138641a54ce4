"""What an import writes for what it could not bring along. The GM sees it; it is no lore."""

import re

QUERY = "*(A query stood here. Canonkeep does not run queries.)*"
INLINE_QUERY = "*(query not run)*"
MAP = "*(An interactive map stood here.)*"

_ANY = re.compile(
    "|".join([*map(re.escape, (QUERY, INLINE_QUERY, MAP)), r"\*\(Missing picture: .{0,300}?\)\*"])
)


def missing_picture(name: str) -> str:
    return f"*(Missing picture: {name})*"


def without_placeholders(text: str) -> str:
    return _ANY.sub("", text)
