"""Finding the names in a source: which there are, and what each one is."""

import logging
from collections.abc import Callable, Collection, Sequence

from ai.errors import ModelUnavailable
from enrichment.language.candidates import Candidate, gather
from enrichment.language.judging import judge_by_capitals, judge_by_heads, judge_by_labels
from enrichment.language.kinds import is_a_family
from enrichment.language.marks import links_in
from enrichment.language.meanings import is_numbered_part
from enrichment.language.pipelines import can_read, parse
from enrichment.language.players import players_in
from enrichment.text.sentences import Sentence
from prose.names import loose_key
from prose.words import is_word, words_of

logger = logging.getLogger(__name__)


def find_candidates(
    sentences: Sequence[Sentence],
    known: Sequence[str],
    is_known: Callable[[str], bool],
    language: str = "en",
    is_note: Callable[[str], object] = lambda _: False,
    players: Collection[str] = (),
) -> list[Candidate]:
    """The likely names that are not `known`. A link is one, unless it leads to a note.

    `players` are the keys of real people's names that stand outside these sentences.
    """
    prose = [sentence for sentence in sentences if not sentence.heading]
    players = {*players, *players_in(sentences, is_known)}

    def gathered(*, parsing: bool) -> list[Candidate]:
        texts = [sentence.text for sentence in prose]
        parses = parse(texts, language) if parsing else [None] * len(texts)
        found = gather(prose, parses, known, is_known, language)
        found = [it for it in found if not (is_numbered_part(it.name) and not it.acts)]
        for note in [it for it in found if it.linked and is_note(it.name)]:
            note.linked = False  # "Ilse Varn" may be someone's name as well, but "Prep" is not.
            if all(is_word(word) or not word.isalpha() for word in words_of(note.name)):
                found.remove(note)
        return [it for it in found if it.linked or loose_key(it.name) not in players]

    names = None
    if prose and can_read(language):
        try:
            found = gathered(parsing=True)
            names = judge_by_heads(found, prose) if language == "en" else judge_by_labels(found)
        except ModelUnavailable as error:
            logger.warning("Names are found by their capitals for now. %s", error)
    names = judge_by_capitals(gathered(parsing=False), language) if names is None else names
    filed = {loose_key(it.name): it.kind for s in prose for it in links_in(s) if it.folders}
    for name in names:
        # A family's page is often filed with its people.
        if not (name.kind == "faction" and language == "en" and is_a_family(name.name)):
            name.kind = filed.get(loose_key(name.name)) or name.kind
        name.name = as_a_title(name.name)
    return names


def as_a_title(name: str) -> str:
    """For a name that was typed in lower case."""
    return " ".join(word[0].upper() + word[1:] for word in name.split()) if name.islower() else name
