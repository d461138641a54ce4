from django import template

from campaigns.markdown import render_markdown
from prose.differences import Piece, abridged, differences

register = template.Library()
register.filter("markdown", render_markdown)


@register.filter
def as_words(key: str) -> str:
    """plot_decision reads as "Plot decision"."""
    return key.replace("_", " ").capitalize()


@register.inclusion_tag("_differences.html", name="differences")
def show_differences(old: str | list[Piece], new: str = "") -> dict[str, list[Piece]]:
    """Takes the old text and the new, or the pieces that `differences` made of them."""
    pieces = differences(old.rstrip(), new.rstrip()) if isinstance(old, str) else old
    return {"pieces": abridged(pieces)}
