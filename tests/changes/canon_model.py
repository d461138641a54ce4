"""What each viewpoint should find, kept sentence by sentence and with no notion of a passage."""

import random
from dataclasses import dataclass, field

COMMON_WORD = "lantern"


@dataclass(eq=False)
class Sentence:
    text: str
    knowers: set[str] = field(default_factory=set)
    secret: bool = False
    retracted: bool = False
    later: "Sentence | None" = None  # what "That changed" put in its place

    @property
    def is_plain(self):
        return not (self.secret or self.retracted or self.later)

    def as_read_by(self, reader):
        """`reader` is a dataset, "gm", or "earlier" for the GM before any change."""
        if self.retracted:
            return None
        if self.later and reader != "earlier" and (text := self.later.as_read_by(reader)):
            return text
        return self.text if reader in ("gm", "earlier") or reader in self.knowers else None


class Text:
    """A source as paragraphs of sentences. They are long, so that few fill a passage."""

    def __init__(self):
        self.chance = random.Random(0)
        self.paragraphs = [[self.new() for _ in range(size)] for size in (2, 1, 3, 2, 1)]
        self.knowers = set()
        self.lifted = []  # retracted out of the text

    def word(self):
        return "".join(self.chance.choices("bcdfghklmnprstvzaeiou", k=9))

    def new(self, knowers=()):
        words = " ".join(self.word() for _ in range(18))
        return Sentence(f"{words.capitalize()} {COMMON_WORD}.", set(knowers))

    @property
    def sentences(self):
        return [sentence for paragraph in self.paragraphs for sentence in paragraph]

    @property
    def markdown(self):
        return "\n\n".join(
            " ".join(f"%%{it.text}%%" if it.secret else it.text for it in paragraph)
            for paragraph in self.paragraphs
        )

    def paragraph_of(self, sentence):
        return next(paragraph for paragraph in self.paragraphs if sentence in paragraph)

    def remove(self, sentence):
        self.paragraph_of(sentence).remove(sentence)
        self.paragraphs = [paragraph for paragraph in self.paragraphs if paragraph]

    def laid_out_as(self, markdown):
        """After an undo, which chooses where a sentence goes."""
        sentences = self.sentences
        found = [[it for it in sentences if it.text in part] for part in markdown.split("\n\n")]
        self.paragraphs = [sorted(its, key=lambda it: markdown.index(it.text)) for its in found]
        self.paragraphs = [paragraph for paragraph in self.paragraphs if paragraph]
        assert len(self.sentences) == len(sentences)

    def read_by(self, reader):
        return sorted(filter(None, (sentence.as_read_by(reader) for sentence in self.sentences)))
