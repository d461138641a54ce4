"""HTML to blocks, by way of Markdown. Secrets are lifted out before anything is dropped."""

import re
import textwrap
import uuid
from typing import Any
from urllib.parse import parse_qs

from bs4 import BeautifulSoup, Comment, Tag
from lxml import etree
from markdownify import MarkdownConverter

from shards.readers.comments import is_secret_class
from shards.readers.document import Document, UnreadableFile
from shards.readers.labels import is_secret_title
from shards.readers.markdown import read_markdown, split_secrets
from shards.readers.syntax import escape_inline, escape_line_start, table_markdown
from shards.readers.text import clean_text

DEEPEST_NESTING = 150
NOT_CONTENT = {"head", "script", "style", "template", "svg", "nav", "iframe", "button", "select"}
HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
TOOL_COMMENT = re.compile(r"\s*(?:\[|\?|/?wp:|(?:Start|End)Fragment|\S*\s*$)")


def read_html(html: str) -> Document:
    markdown, title = _convert(html)
    document = read_markdown(markdown)
    return Document("html", document.blocks, title=title or document.title)


def html_to_markdown(html: str) -> str:
    """Markdown in which every secret part of the HTML is a `%%comment%%`."""
    return _convert(html)[0]


def _convert(html: str) -> tuple[str, str]:
    html = re.sub(r"^\s*<\?xml[^<>]*>", "", clean_text(html))
    if not html.strip():
        return "", ""
    etree.HTMLParser(target=_DepthGuard(), huge_tree=True).feed(html)
    soup = BeautifulSoup(f"{html}\n", "lxml", huge_tree=True)
    title = " ".join(soup.title.get_text().split()) if soup.title else ""
    converter = _Converter(heading_style="atx", bullets="-", autolinks=False)
    token = uuid.uuid4().hex
    secrets = []
    for index, node in enumerate(_secret_nodes(soup)):
        node.replace_with(f"{token}{index}x")
        if isinstance(node, Comment):
            node = BeautifulSoup(f"<p>{node.replace('<', '&lt;')}</p>", "lxml")
        secrets.append(converter.convert_soup(node).strip().replace("%%", "%\\%"))
    markdown = _put_back(secrets, token, clean_text(converter.convert_soup(soup)))
    return clean_text(markdown).strip(), clean_text(title)


def _put_back(secrets: list[str], token: str, markdown: str) -> str:
    """Each secret as a comment in its own place, or at the top if there it would not be one."""
    if not secrets:
        return markdown
    place = re.compile(rf"{token}(\d+)x")
    exposed = place.findall(split_secrets(place.sub(r"%%\g<0>%%", markdown))[0])
    homeless = (set(range(len(secrets))) - set(map(int, place.findall(markdown)))).union(
        map(int, exposed)
    )
    comments = [f"%% {secret} %%" if secret else "" for secret in secrets]
    placed = place.sub(lambda at: "" if int(at[1]) in homeless else comments[int(at[1])], markdown)
    return "\n\n".join([*(comments[index] for index in sorted(homeless)), placed])


class _DepthGuard:
    """A parser target that builds nothing, so that a bottomless page is refused at once."""

    depth = 0

    def start(self, *_: object) -> None:
        self.depth += 1
        if self.depth > DEEPEST_NESTING:
            raise UnreadableFile(
                f"This page nests its elements more than {DEEPEST_NESTING} deep. "
                "Print it to PDF, or copy its text into a plain file, and upload that."
            )

    def end(self, *_: object) -> None:
        self.depth -= 1

    def close(self) -> None:
        pass


def _secret_nodes(parent: Tag) -> list[Any]:
    """The outermost secret elements and comments. Scripts and the like are emptied on the way."""
    found: list[Any] = []
    for node in parent.contents:
        if isinstance(node, Comment) and not TOOL_COMMENT.match(node):
            found.append(node)
        elif isinstance(node, Tag) and node.name in NOT_CONTENT:
            node.clear()
        elif isinstance(node, Tag):
            inner = _secret_nodes(node)
            if _is_secret(node):
                found.append(node)
            else:
                found += inner
    return found


def _is_secret(element: Tag) -> bool:
    summary = element.summary if element.name == "details" else None
    if summary and is_secret_title(summary.get_text().strip()):
        return True
    return bool(element.attrs) and (
        is_secret_class(element.get_attribute_list("class"))
        or element.has_attr("hidden")
        or element.get("data-visibility") in ("gm", "owner", "none")
        or bool(HIDDEN_STYLE.search(str(element.get("style", ""))))
    )


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        text = escape_inline(re.sub(r"\s+", " ", text))
        return text if "_inline" in parent_tags else escape_line_start(text)

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return escape_inline(str(el.get("alt", "")))

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n***\n\n"

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address = str(el.get("href", ""))
        if address.startswith("https://www.google.com/url?"):
            el["href"] = address = parse_qs(address.partition("?")[2]).get("q", [address])[0]
        if re.match(r"\s*(?:#|javascript:|data:|$)", address, re.IGNORECASE):
            return text
        el["href"] = address.replace("%%", "%25%").replace(" ", "%20")
        return super().convert_a(el, text, parent_tags)  # type: ignore[misc]

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "_inline" in parent_tags or not text.strip():
            return escape_inline(text)
        fence = "`" * (1 + max(map(len, ["``", *re.findall("`+", text)])))
        return "\n".join(["\n", fence, text.strip("\n"), fence, "\n"])

    # markdownify counts a list again for each item, so items are numbered here.
    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        bullet = "- "
        if el.parent and el.parent.name == "ol":
            start = str(el.parent.get("start"))
            number = int(start) if re.fullmatch(r"[0-9]{1,6}", start) else 1
            bullet, el.parent["start"] = f"{number}. ", str(number + 1)
        item = textwrap.indent(text.strip(), " " * len(bullet)).lstrip()
        return f"{bullet}{item}\n" if item else ""

    # markdownify searches the whole table again for each row, so tables are put together here.
    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        span = str(el.get("colspan", "1"))
        cells = min(int(span), 20) if re.fullmatch(r"[1-9][0-9]{0,3}", span) else 1
        return re.sub("[\x1e\x1f]", " ", " ".join(text.split())) + "\x1f" * cells

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"{text}\x1e"

    def convert_caption(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"{text}\x1e"

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        rows, loose = [], []
        for row in text.split("\x1e"):
            *cells, rest = row.split("\x1f")
            loose.append(rest.strip())
            if any(cell.strip() for cell in cells):
                rows.append([cell.strip() for cell in cells])
        if "_inline" in parent_tags or all(len(row) == 1 for row in rows):
            parts = [" ".join(row) for row in rows]
        else:
            parts = [table_markdown(rows)]
        return "\n\n" + "\n\n".join(filter(None, loose + parts)) + "\n\n"
