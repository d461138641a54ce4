"""Finding a quote in the text that it was taken from."""

from prose.plain import plain_text
from prose.sameness import squeezed


def holds_quote(text: str, quote: str) -> bool:
    wanted = squeezed(plain_text(quote))
    return bool(wanted) and wanted in squeezed(plain_text(text))
