"""A batch's sentences, each with its reading and with what its place in the notes says of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from enrichment.cast import Cast
from enrichment.language.reading import Reading, read
from enrichment.language.run_ons import is_run_on, sentence_spans
from enrichment.language.senses import HEADING
from enrichment.text.packing import Batch
from enrichment.text.sentences import Sentence


@dataclass(frozen=True)
class Line:
    sentence: Sentence
    reading: Reading

    @property
    def is_played(self) -> bool:
        """False for a thing to do, a table's row, and what stands under such as "Next session"."""
        sentence = self.sentence
        if sentence.to_do or sentence.raw.startswith("|"):
            return False
        # The first of several headings is the page's title.
        headings = sentence.section[1:] or sentence.section
        return self.reading.language != "en" or not any(HEADING.of(it.lower()) for it in headings)


def lines_of(batch: Batch, cast: Cast, language: str) -> Iterator[Line]:
    for excerpt in batch:
        prose = [it for it in excerpt.lead_in + excerpt.sentences if not it.heading]
        if language == "en":
            prose = [part for sentence in prose for part in _parts(sentence, cast)]
        index_of = {sentence.position: index for index, sentence in enumerate(prose)}
        under = {
            index: index_of.get(sentence.under)
            for index, sentence in enumerate(prose)
            if sentence.under is not None
        }
        # "Bram - a miller. Owes us money." goes on from its paragraph's last sentence.
        under |= {
            index: index - 1
            for index, (before, it) in enumerate(pairwise(prose), 1)
            if before.paragraph == it.paragraph
        }
        readings = read([it.text for it in prose], cast.mentions, language, under=under)
        for sentence, reading in zip(prose, readings, strict=True):
            if sentence.position >= excerpt.sentences[0].position and reading.words:
                yield Line(sentence, reading)


def _parts(sentence: Sentence, cast: Cast) -> Iterator[Sentence]:
    """A part that holds markup is quoted by the whole line."""
    if not is_run_on(sentence.text):
        yield sentence
        return
    for start, end in sentence_spans(sentence.text, list(cast.mentions(sentence.text))):
        text = sentence.text[start:end]
        yield replace(sentence, text=text, raw=text if text in sentence.raw else sentence.raw)
