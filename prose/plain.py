"""Markdown to the words that a reader sees."""

import re

_ELEMENTS = (
    "a|abbr|aside|b|big|blockquote|br|center|cite|code|del|details|div|em|figcaption|figure|font|"
    "h[1-6]|hr|i|iframe|img|ins|kbd|li|mark|ol|p|pre|s|script|section|small|span|strong|style|sub|"
    "summary|sup|table|tbody|td|th|thead|tr|u|ul"
)
# Only HTML's own tags and bare addresses: `<the Serpent>` and `<a friend>` are somebody's words.
HTML_TAG = re.compile(
    rf"(?<!\\)<(?:/?(?:{_ELEMENTS})(?: ?/?| [^<>=\n]{{1,40}}=[^<>\n]{{0,600}})"
    r"|https?://[^<>\s]{1,600})>",
    re.IGNORECASE,
)
CELL_BORDERS = re.compile(r"\s*\|[\s|]*")
_MARKUP = [
    (re.compile(r"!?\[\[(?:[^\[\]|\n]{0,300}\|)?([^\[\]\n]{1,300})\]\]"), r"\1"),
    (re.compile(r"!?\[([^\[\]\n]{0,300})\]\([^()\n]{0,500}\)"), r"\1"),
    (HTML_TAG, " "),
    (re.compile(r"^[ \t>]*(?:`{3,}|~{3,}).*$|^[ \t|:-]{3,}$", re.M), ""),
    (re.compile(r"^[ \t>]*(?:#{1,6} |[-*+] |\[![\w-]{1,30}\][+-]?)?", re.M), ""),
    (re.compile(r"(?<!\\)(?:\*{1,3}|`|~~)|(?<![\w\\])_{1,3}(?=\w)|(?<=[^\s\\_])_{1,3}(?!\w)"), ""),
    (re.compile(r"\\([!-/:-@\[-`{-~])"), r"\1"),
]


def plain_text(markdown: str) -> str:
    """The words that a reader sees, without link targets, tags or Markdown's marks."""
    for pattern, replacement in _MARKUP:
        markdown = pattern.sub(replacement, markdown)
    return markdown.strip()
