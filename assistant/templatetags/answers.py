import re

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from assistant.answers.answer import MARK, Answer, Part
from assistant.answers.retrieval import readable
from campaigns.markdown import render_markdown

register = template.Library()
register.filter("readable", readable)


@register.simple_tag
def part_html(part: Part, answer: Answer) -> SafeString:
    """A part of an answer, with each citation's mark as a link to its passage."""

    def link(found: re.Match[str]) -> str:
        if found[1] is None:  # A tag, within which a mark must not become one.
            return found[0]
        passage = answer.citations[int(found[1]) - 1].passage
        return format_html(
            '<a class="cite" href="{}" title="{}">{}</a>', passage.url, passage.title, found[1]
        )

    is_prose = part.kind in ("cited", "invented")
    html = render_markdown(part.text) if is_prose else format_html("<p>{}</p>", part.text)
    return mark_safe(re.sub(f"<[^>]*>|{MARK.pattern}", link, html))
