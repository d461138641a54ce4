"""Old path to new. A module is `package.module`, and one name in it is `package.module:name`.

A name's own row wins over its module's.
"""

MOVED = {
    "assistant.answers.wording": "prose.wording",
    "assistant.prep.api:ProseOut": "assistant.answers.api:ProseOut",
    "assistant.prep.api:write_recap": "assistant.answers.api:write_recap",
    "assistant.prep.recaps:RETELL": "assistant.answers.retelling:RETELL",
    "assistant.prep.recaps:WORDS_FOR_A_MODEL": "assistant.answers.retelling:WORDS_FOR_A_MODEL",
    "assistant.prep.recaps:backed_text": "assistant.answers.retelling:backed_text",
    "assistant.prep.recaps:in_prose": "assistant.answers.retelling:in_prose",
    "assistant.prep.views:stream_prose": "assistant.answers.views:stream_prose",
    "shards.sentences": "prose.sentences",
    "shards.text": "prose.plain",
    "shards.text:cut_hash": "prose.sameness:cut_hash",
    "shards.text:holds_quote": "prose.quotes:holds_quote",
    "shards.text:squeezed": "prose.sameness:squeezed",
}
