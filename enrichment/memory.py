"""What has been suggested before, or is canon already, in the same words."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.repeats import adds_no_word, likeness
from enrichment.roster import Roster
from knowledge.models import FactKind
from prose.names import loose_key
from prose.sameness import same_words, says_all_of, word_key
from prose.sentences import sentences

Kind = SuggestionKind


class Memory:
    def __init__(self, roster: Roster, earlier: Iterable[Suggestion]) -> None:
        self._roster = roster
        self._by_key: dict[object, list[Suggestion]] = defaultdict(list)
        self._dismissed: set[tuple[str, str]] = set()
        for suggestion in earlier:
            self.add(suggestion)

    def add(self, suggestion: Suggestion) -> None:
        if suggestion.unedited:
            original = copy(suggestion)
            vars(original).update(suggestion.unedited, unedited={})
            self.add(original)
        for key in self._keys(suggestion):
            self._by_key[key].append(suggestion)
        if suggestion.status == SuggestionStatus.DISMISSED:
            if suggestion.kind == Kind.ENTITY and not suggestion.target_name:
                self._dismissed.add((Kind.ENTITY, loose_key(suggestion.name)))
            elif suggestion.kind == Kind.RELATIONSHIP_TYPE:
                self._dismissed.add((Kind.RELATIONSHIP_TYPE, suggestion.type_name))

    def earlier(self, new: Suggestion) -> Suggestion | None:
        """The suggestion that this one repeats."""
        keys = self._keys(new)[:1] if new.kind == Kind.ENTITY else self._keys(new)
        alike = (old for key in keys for old in self._by_key[key] if old.pk != new.pk or not old.pk)
        return next(
            (old for old in alike if old is not new and self._says_the_same(new, old)), None
        )

    def needs_what_was_dismissed(self, new: Suggestion) -> bool:
        ends = [self._roster.subject(new), self._roster.target(new)]
        needs = {(Kind.ENTITY.value, end.key) for end in ends if end and not end.known}
        if new.kind == Kind.RELATIONSHIP and not self._roster.book.resolve(new.type_name):
            needs.add((Kind.RELATIONSHIP_TYPE, new.type_name))
        return not needs.isdisjoint(self._dismissed)

    def is_canon(self, new: Suggestion) -> bool:
        subject = self._roster.subject(new)
        if new.kind == Kind.LOG_ENTRY and subject.known:
            log = self._roster.facts.filter(
                kind=FactKind.LOG_ENTRY, entity__in=subject.known.member_ids
            )
            said = {word_key(text) for text in log.values_list("value", flat=True)}
            return word_key(new.text) in said or word_key(new.quote) in said - {""}
        return is_outdated(new, self._roster)

    def _keys(self, suggestion: Suggestion) -> list[object]:
        """Only suggestions that share a key can say the same."""
        kind = suggestion.kind
        if kind == Kind.RELATIONSHIP_TYPE:
            return [(kind, suggestion.type_name)]
        if kind == Kind.RELATIONSHIP:
            return [self._roster.tie(suggestion).identity]
        subject = self._roster.subject(suggestion).key
        told = Kind.DESCRIPTION if kind == Kind.ENTITY else kind
        # A newcomer's first description counts as said, too.
        keys: list[object] = [(told, subject, word_key(it)) for it in sentences(suggestion.text)]
        keys += [(told, word_key(suggestion.quote))] if suggestion.quote else []
        if kind == Kind.ENTITY:
            names = (suggestion.name, *suggestion.aliases)
            return [*((kind, loose_key(name)) for name in names), *keys]
        return keys or [(told, subject, suggestion.text)]

    def _says_the_same(self, new: Suggestion, old: Suggestion) -> bool:
        if new.kind not in (Kind.DESCRIPTION, Kind.LOG_ENTRY):
            return True
        subject, other = self._roster.subject(new), self._roster.subject(old)
        if new.kind == Kind.DESCRIPTION and other.key != subject.key:
            return False
        return adds_nothing(new, old, (*subject.names, *other.names))


def adds_nothing(new: Suggestion, old: Suggestion, names: tuple[str, ...]) -> bool:
    """It has the same words, or is a second reading of the very same sentence."""
    if says_all_of(old.text, new.text):
        return True
    if not (old.text and new.quote and same_words(new.quote, old.quote)):
        return False
    # The offer to correct a fact has asked about this sentence already.
    is_asked = bool(old.corrects_id and likeness(new.text, old.text, names))
    return is_asked or adds_no_word(new.text, old.text, names=names)


def is_outdated(suggestion: Suggestion, roster: Roster) -> bool:
    """Whether canon has come to say this by other means."""
    if suggestion.corrects_id:
        return not _still_needs_correcting(suggestion, roster)
    subject = roster.subject(suggestion)
    match suggestion.kind:
        case Kind.RELATIONSHIP_TYPE:
            return roster.book.resolve(suggestion.type_name) is not None
        case Kind.RELATIONSHIP:
            tie = roster.tie(suggestion)
            return tie.source.key == tie.target.key or tie.identity in roster.ties_in_canon
        case Kind.ENTITY:
            return subject.known is not None
        case Kind.DESCRIPTION:
            said = f"{roster.description(subject)}\n\n{roster.description(subject, secret=True)}"
            if suggestion.replaces and not same_words(suggestion.text, suggestion.replaces):
                return suggestion.text in said and suggestion.replaces not in said
            read = (suggestion.text, suggestion.quote)
            return any(says_all_of(said, it) for it in read if it)
    return False


def _still_needs_correcting(suggestion: Suggestion, roster: Roster) -> bool:
    fact, text, replaces = roster.corrected(suggestion), suggestion.text, suggestion.replaces
    if fact is None:
        return False
    if fact.type:
        holds = roster.tie_of(fact).identity in roster.ties_in_canon
        return holds and not (text and roster.tie(suggestion).identity in roster.ties_in_canon)
    if roster.subject(suggestion).key != roster.end("", "", fact.entity_id).key:
        return replaces in fact.value
    return replaces in fact.value and not (replaces in text and text in fact.value)
