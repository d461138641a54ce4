"""Restyle a Word file's XML, so that headings and hidden text have styles of known names."""

import re
from collections.abc import Iterator

from lxml import etree

from shards.readers.labels import is_secret_label

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
STYLE_MAP = "\n".join(
    [
        *(f"p.Level{level} => h{level}:fresh" for level in range(1, 7)),
        "r.Hidden => span.secret",
        "p.Hidden => div.secret > p:fresh",
        "p[style-name='Quote'] => blockquote > p:fresh",
        "p[style-name='Intense Quote'] => blockquote > p:fresh",
    ]
)
LONGEST_BOLD_HEADING = 80
LONGEST_INHERITANCE = 20
DECORATION = (
    "rFonts sz szCs bCs iCs lang color shd spacing ind jc proofErr noProof bookmarkStart "
    "bookmarkEnd lastRenderedPageBreak tabs pBdr tblPr tblGrid tcW tcBorders tcMar cnfStyle"
)
OFF = ("0", "false", "off")


def _value(parent: etree._Element, path: str) -> str | None:
    """A property's value: empty if it is merely present, and None if it is absent."""
    found = parent.find(W + path.replace("/", f"/{W}"))
    return None if found is None else found.get(f"{W}val", "")


class Styles:
    """Style ids are translated ("Titre1"), but their names and outline levels are not."""

    def __init__(self, root: etree._Element) -> None:
        self.by_id = {style.get(f"{W}styleId"): style for style in root.iter(f"{W}style")}
        self.levels = {style_id: self._level(style_id) for style_id in self.by_id}
        self.hidden = {style_id for style_id in self.by_id if self._is_hidden(style_id)}

    def _lineage(self, style_id: str | None) -> Iterator[etree._Element]:
        for _ in range(LONGEST_INHERITANCE):
            if style_id is None or style_id not in self.by_id:
                return
            yield self.by_id[style_id]
            style_id = _value(self.by_id[style_id], "basedOn")

    def _level(self, style_id: str) -> int:
        for style in self._lineage(style_id):
            if named := re.fullmatch(r"heading (\d)", (_value(style, "name") or "").lower()):
                return min(int(named[1]), 6)
            if (outline := _value(style, "pPr/outlineLvl")) is not None:
                return _level_of_outline(outline)
        return 0

    def _is_hidden(self, style_id: str) -> bool:
        return any(
            _value(style, "rPr/vanish") not in (None, *OFF)
            or is_secret_label(_value(style, "name") or "")
            for style in self._lineage(style_id)
        )


def _level_of_outline(outline: str) -> int:
    return min(int(outline) + 1, 6) if re.fullmatch(r"[0-8]", outline) else 0


def restyle(root: etree._Element, styles: Styles) -> None:
    has_headings = False
    for paragraph in root.iter(f"{W}p"):
        style_id, outline = _value(paragraph, "pPr/pStyle"), _value(paragraph, "pPr/outlineLvl")
        level = _level_of_outline(outline) if outline else styles.levels.get(style_id, 0)
        if style_id in styles.hidden:
            _set_style(paragraph, "p", "Hidden")
        elif level:
            _set_style(paragraph, "p", f"Level{level}")
            has_headings = True
    for properties in root.iter(f"{W}rPr"):
        run = properties.getparent()
        vanishes = _value(properties, "vanish") not in (None, *OFF)
        if run.tag == f"{W}r" and (vanishes or _value(properties, "rStyle") in styles.hidden):
            _set_style(run, "r", "Hidden")
    for paragraph in [] if has_headings else root.iterfind(f"{W}body/{W}p"):
        if _is_bold_line(paragraph) and _value(paragraph, "pPr/pStyle") != "Hidden":
            _set_style(paragraph, "p", "Level2")


def inline_comments(root: etree._Element, comments: etree._Element) -> None:
    """Put each comment's words where it is anchored, as a hidden run."""
    words = {
        comment.get(f"{W}id"): " ".join(
            "".join(text.text or "" for text in paragraph.iter(f"{W}t"))
            for paragraph in comment.iter(f"{W}p")
        )
        for comment in comments
    }
    for anchor in list(root.iter(f"{W}commentReference")):
        anchor.tag, anchor.text = f"{W}t", " " + words.pop(anchor.get(f"{W}id"), "")
        _set_style(anchor.getparent(), "r", "Hidden")


def strip_decoration(root: etree._Element) -> None:
    """Most of Word's XML is looks, and mammoth needs many times the XML's size in memory."""
    etree.strip_elements(root, *(W + name for name in DECORATION.split()))
    etree.strip_attributes(
        root, *(W + name for name in ("rsidR", "rsidRPr", "rsidRDefault", "rsidP"))
    )


def _is_bold_line(paragraph: etree._Element) -> bool:
    runs = [run for run in paragraph.iter(f"{W}r") if (run.findtext(f"{W}t") or "").strip()]
    text = "".join(run.findtext(f"{W}t") for run in runs).strip()
    all_bold = all(_value(run, "rPr/b") not in (None, *OFF) for run in runs)
    return all_bold and 0 < len(text) <= LONGEST_BOLD_HEADING and not text.endswith((".", "!"))


def _set_style(element: etree._Element, kind: str, style_id: str) -> None:
    properties = element.find(f"{W}{kind}Pr")
    if properties is None:
        properties = etree.Element(f"{W}{kind}Pr")
        element.insert(0, properties)
    for old in properties.findall(f"{W}{kind}Style"):
        properties.remove(old)
    etree.SubElement(properties, f"{W}{kind}Style", {f"{W}val": style_id})
