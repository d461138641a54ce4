"""Obsidian's callouts (`> [!tip] Title`) and admonitions (fences of `ad-tip`) as titled boxes."""

import re
from collections.abc import Iterator

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

_CALLOUT = re.compile(r"\[!([^\[\]|\n]{1,60})(?:\|[^\[\]\n]{0,60})?\][+-]?[ \t]*(.*)\n?")
_OPTION = re.compile(r"(title|collapse|icon|color):[ \t]*(.*)\n?", re.I)
_TONES = {
    **dict.fromkeys(("tip", "hint", "success", "check", "done"), "good"),
    **dict.fromkeys(("warning", "caution", "attention", "important", "question"), "warn"),
    **dict.fromkeys(("danger", "error", "failure", "bug"), "bad"),
}
_DEEPEST = 4


def read_callouts(state: StateCore) -> None:
    state.tokens = list(_with_callouts(state, state.tokens, 0))


def _with_callouts(state: StateCore, tokens: list[Token], depth: int) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        if token.type == "fence" and token.info.strip().startswith("ad-") and depth < _DEEPEST:
            yield from _admonition(state, token, depth)
            continue
        yield token
        if token.type == "blockquote_open" and tokens[at + 1].type == "paragraph_open":
            opening, first, closing = tokens[at + 1 : at + 4]
            if marker := _CALLOUT.match(first.content):
                first.content = first.content[marker.end() :]
                opening.hidden = closing.hidden = not first.content
                yield from _head(token, marker[1], marker[2])


def _admonition(state: StateCore, fence: Token, depth: int) -> Iterator[Token]:
    kind, _, title = fence.info.strip().removeprefix("ad-").partition(" ")
    start = 0
    while option := _OPTION.match(fence.content, start):
        title, start = option[2] if option[1].lower() == "title" else title, option.end()
    inside: list[Token] = []
    state.md.block.parse(fence.content[start:], state.md, state.env, inside)
    box = Token("blockquote_open", "blockquote", 1, block=True)
    yield box
    yield from _head(box, kind, title)
    yield from _with_callouts(state, inside, depth + 1)
    yield Token("blockquote_close", "blockquote", -1, block=True)


def _head(box: Token, kind: str, title: str) -> Iterator[Token]:
    box.attrs["class"] = f"callout {_TONES.get(kind.lower(), '')}".strip()
    words = title.strip() or ("GM" if kind.lower() == "gm" else kind.replace("-", " ").capitalize())
    yield Token("paragraph_open", "p", 1, attrs={"class": "callout-title"}, block=True)
    yield Token("inline", "", 0, content=words, children=[])
    yield Token("paragraph_close", "p", -1, block=True)
