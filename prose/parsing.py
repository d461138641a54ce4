"""The Markdown parser that pages and plain text both start from."""

from itertools import filterfalse, islice, takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote

# A quote takes one level, and a list two.
DEEPEST_LEVEL = 32
MOST_UNMARKED_LINES = 10


def new_parser() -> MarkdownIt:
    """CommonMark without HTML, in which no depth of lists or quotes loses text."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": DEEPEST_LEVEL + 2})
    parser.block.ruler.before("table", "too_deep", _read_too_deep)
    ends = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("blockquote", _read_quote, {"alt": ends})
    return parser


def _read_quote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """markdown-it looks ahead from each quote to the next blank line, in quadratic time."""

    def is_marked(line: int) -> bool:
        return state.src.startswith(">", state.bMarks[line] + state.tShift[line])

    if not silent and is_marked(start):
        lines = takewhile(lambda line: not state.isEmpty(line), range(start, end))
        end = next(islice(filterfalse(is_marked, lines), MOST_UNMARKED_LINES, None), end)
    return blockquote(state, start, end, silent)


def _read_too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its nesting limit markdown-it drops the rest, so just before that, lines stay lines."""
    if state.level < DEEPEST_LEVEL:
        return False
    stop = start + 1
    while stop < end and not state.isEmpty(stop) and state.sCount[stop] >= state.blkIndent:
        stop += 1
    state.push("paragraph_open", "p", 1)
    inline = state.push("inline", "", 0)
    inline.content = state.getLines(start, stop, state.blkIndent, False).strip()
    inline.children = []
    state.push("paragraph_close", "p", -1)
    state.line = stop
    return True
