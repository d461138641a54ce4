"""Keeping suggestions on their quotes while the source is edited."""

from rapidfuzz import fuzz, process

from campaigns.models import Source
from enrichment.models import Proposer, Suggestion, SuggestionKind, SuggestionStatus
from enrichment.roster import suggestions_of
from enrichment.text.diff import unread_sentences
from enrichment.text.sentences import PassageText, Sentence, sentences_of
from enrichment.unread import SourceText

UNDECIDED = (SuggestionStatus.PENDING, SuggestionStatus.STALE)


def anchor_suggestions(source: Source) -> None:
    """A suggestion follows a moved or corrected quote, and is set aside while that is gone."""
    undecided = suggestions_of(source.campaign).filter(source=source, status__in=UNDECIDED)
    suggestions = list(undecided.exclude(proposer=Proposer.CALLER))
    if not suggestions:
        return
    text = SourceText(source)
    passages = {passage.id: passage.text for passage in text.passages}
    pending = {_claim(it) for it in suggestions if it.status == SuggestionStatus.PENDING}
    for suggestion in suggestions:
        if suggestion.status == SuggestionStatus.STALE:
            if _claim(suggestion) in pending:
                suggestion.delete()
                continue
        elif suggestion.quote in passages.get(suggestion.passage_id or 0, ""):
            continue
        sentence = _same_sentence(suggestion.quote, text.sentences)
        if sentence is None and suggestion.kind == SuggestionKind.ENTITY:
            sentence = next((it for it in text.sentences if suggestion.name in it.text), None)
            suggestion.text = "" if sentence else suggestion.text
        if sentence:
            suggestion.passage_id, suggestion.quote = sentence.passage_id, sentence.raw
            suggestion.secret = sentence.secret
        suggestion.status = SuggestionStatus.PENDING if sentence else SuggestionStatus.STALE
        suggestion.save()


def forget_source(source: Source) -> None:
    """What was decided is still remembered, so that it is not asked again."""
    suggestions = suggestions_of(source.campaign).filter(source=source)
    suggestions.filter(status__in=UNDECIDED).delete()
    suggestions.update(quote="", batch=None)


def _claim(suggestion: Suggestion) -> tuple[str, ...]:
    text = "" if suggestion.kind == SuggestionKind.ENTITY else suggestion.text
    return suggestion.kind, str(suggestion), text


def _same_sentence(quote: str, sentences: list[Sentence]) -> Sentence | None:
    old = sentences_of([PassageText(0, quote)])
    wanted = " ".join(sentence.text for sentence in old)
    near = process.extract(wanted, [it.text for it in sentences], scorer=fuzz.ratio, limit=3)
    seen = [sentence.words for sentence in old]
    candidates = (sentences[index] for *_, index in near)
    return next((it for it in candidates if not unread_sentences([it], seen)), None)
