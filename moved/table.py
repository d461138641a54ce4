"""Old path to new. A module is `package.module`, and one name in it is `package.module:name`.

A name's own row wins over its module's.
"""

MOVED = {
    "shards.sentences": "prose.sentences",
    "shards.text": "prose.plain",
    "shards.text:cut_hash": "prose.sameness:cut_hash",
    "shards.text:holds_quote": "prose.quotes:holds_quote",
    "shards.text:squeezed": "prose.sameness:squeezed",
}
