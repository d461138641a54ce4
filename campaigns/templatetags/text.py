from django import template

from campaigns.markdown import render_markdown

register = template.Library()
register.filter("markdown", render_markdown)


@register.filter
def as_words(key: str) -> str:
    """plot_decision reads as "Plot decision"."""
    return key.replace("_", " ").capitalize()
