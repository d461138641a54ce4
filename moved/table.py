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
    "enrichment.conflicts.api": "enrichment.continuity.api",
    "enrichment.conflicts.settling": "enrichment.continuity.settling",
    "enrichment.conflicts.suggestions": "enrichment.triage.conflicts",
    "enrichment.conflicts.urls": "enrichment.continuity.urls",
    "enrichment.conflicts.views": "enrichment.continuity.views",
    "enrichment.receivers:follow_renamed_type": "enrichment.former:follow_renamed_type",
    "enrichment.rules.lexicon": "enrichment.language.lexicon",
    "enrichment.rules.names": "enrichment.language.names",
    "enrichment.rules.phrases": "enrichment.language.phrases",
    "enrichment.rules.players": "enrichment.language.players",
    "enrichment.rules.spans": "enrichment.language.spans",
    "knowledge.wiki.graph": "knowledge.graph",
    "enrichment.triage.patches:Difference": "prose.differences:Piece",
    "enrichment.triage.patches:changes": "prose.former:changes",
    "knowledge.desk.differences:differences": "prose.former:runs",
    "knowledge.scenes.playing:current_session_number": "campaigns.sessions:next_session_number",
    "knowledge.state.next_session": "campaigns.current_session",
    "shards.sentences": "prose.sentences",
    "shards.text": "prose.plain",
    "shards.text:cut_hash": "prose.sameness:cut_hash",
    "shards.text:holds_quote": "prose.quotes:holds_quote",
    "shards.text:squeezed": "prose.sameness:squeezed",
    "transfer.imports.differences:differing_lines": "prose.former:differing_lines",
}
