import re
from collections.abc import Sequence

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from assistant.answers.answer import MARK, Answer, Citation, Part
from assistant.answers.retrieval import readable
from assistant.chat.exchanges import WITHDRAWN
from campaigns.markdown import render_markdown
from prose.letters import UNSPACED

register = template.Library()
register.filter("readable", readable)


@register.simple_tag
def part_html(part: Part, answer: Answer) -> SafeString:
    """A part of an answer, with each citation's mark as a link to its passage."""

    def link(found: re.Match[str]) -> str:
        if found[1] is None:  # A tag, within which a mark must not become one.
            return found[0]
        return _link(int(found[1]), answer)

    is_prose = part.kind in ("cited", "invented")
    html = render_markdown(part.text) if is_prose else format_html("<p>{}</p>", part.text)
    return mark_safe(re.sub(f"<[^>]*>|{MARK.pattern}", link, html))


@register.simple_tag
def cited(part: Part, answer: Answer) -> Citation | None:
    found = MARK.search(part.text)
    return answer.citations[int(found[1]) - 1] if found else None


@register.simple_tag
def citation_links(part: Part, answer: Answer) -> SafeString:
    """What follows a quote: its number, or that it is no longer canon."""
    if found := MARK.search(part.text):
        return _link(int(found[1]), answer)
    return format_html('<span class="meta">{}</span>', WITHDRAWN)


@register.filter
def marked(text: str, words: Sequence[str]) -> SafeString:
    """The text, escaped, with these words in <mark>."""
    edged = (rf"(?<![^\W{UNSPACED}]){re.escape(it)}(?![^\W{UNSPACED}])" for it in words)
    pieces = re.split(f"({'|'.join(edged)})", text) if words else [text]
    html = (
        format_html("<mark>{}</mark>" if at % 2 else "{}", piece) for at, piece in enumerate(pieces)
    )
    return mark_safe("".join(html))


def _link(number: int, answer: Answer) -> SafeString:
    passage = answer.citations[number - 1].passage
    return format_html(
        '<a class="cite" href="{}" title="{}">{}</a>', passage.url, passage.title, number
    )
