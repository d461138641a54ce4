"""Finding a model's quote in the source, so that what is stored is the author's own words."""

from collections.abc import Sequence

from enrichment.text.sentences import Sentence
from prose.quotes import likeliest_origin


def find_quote(quote: str, sentences: Sequence[Sentence]) -> Sentence | None:
    at = likeliest_origin([sentence.text for sentence in sentences], quote)
    return None if at is None else sentences[at]
