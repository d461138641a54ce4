"""What has been suggested before, or is canon already, in the same words."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from django.db.models import Q

from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.ranking import PASSING
from enrichment.repeats import adds_no_word, likeness
from enrichment.roster import End, Roster
from knowledge.models import Fact, FactKind
from prose.names import loose_key
from prose.sameness import same_words, says_all_of, word_key
from prose.sentences import sentences

Kind = SuggestionKind
# A name that stands in its source no more often than this was only named in passing.
FEW_MENTIONS = 2


class Memory:
    def __init__(self, roster: Roster, earlier: Iterable[Suggestion]) -> None:
        self._roster = roster
        self._by_key: dict[object, list[Suggestion]] = defaultdict(list)
        self._dismissed_types: set[str] = set()
        self._phrases: set[str] = set()
        for suggestion in earlier:
            self.add(suggestion)

    def add(self, suggestion: Suggestion) -> None:
        if suggestion.unedited:
            original = copy(suggestion)
            vars(original).update(suggestion.unedited, unedited={})
            self.add(original)
        for key in self._keys(suggestion):
            self._by_key[key].append(suggestion)
        is_dismissed = suggestion.status == SuggestionStatus.DISMISSED
        if suggestion.kind == Kind.RELATIONSHIP_TYPE and is_dismissed:
            self._dismissed_types.add(suggestion.type_name)
        elif suggestion.kind == Kind.RELATIONSHIP and not is_dismissed:
            self._phrases.add(suggestion.type_name)

    def has_phrase(self, type_name: str) -> bool:
        """Whether another relationship, waiting or accepted, was suggested in these words."""
        return type_name in self._phrases

    def earlier(self, new: Suggestion) -> Suggestion | None:
        """The suggestion that this one repeats."""
        keys = self._keys(new)[:1] if new.kind == Kind.ENTITY else self._keys(new)
        alike = (old for key in keys for old in self._by_key[key] if old.pk != new.pk or not old.pk)
        return next(
            (old for old in alike if old is not new and self._says_the_same(new, old)), None
        )

    def needs_what_was_dismissed(self, new: Suggestion) -> bool:
        ends = [self._roster.subject(new), self._roster.target(new)]
        is_untyped = new.kind == Kind.RELATIONSHIP and not self._roster.book.resolve(new.type_name)
        if is_untyped and new.type_name in self._dismissed_types:
            return True
        return any(
            self._is_dismissed(end) and not self._brings_back(new, end) for end in ends if end
        )

    def names_brought_back(self, new: Suggestion) -> list[End]:
        """Those dismissed as passing names, whom this fact from a later session makes matter."""
        ends = [self._roster.subject(new), self._roster.target(new)]
        ends += [self._roster.end(*other) for other in new.others]
        distinct = {end.key: end for end in ends if end}.values()
        return [end for end in distinct if self._is_dismissed(end) and self._brings_back(new, end)]

    def _is_dismissed(self, end: End) -> bool:
        offers = [] if end.known or end.is_party else self._by_key[Kind.ENTITY, end.key]
        own = [it for it in offers if not it.target_name and loose_key(it.name) == end.key]
        is_waiting = any(it.status == SuggestionStatus.PENDING for it in offers)
        return not is_waiting and any(it.status == SuggestionStatus.DISMISSED for it in own)

    def _brings_back(self, new: Suggestion, end: End) -> bool:
        return new.score >= PASSING and self._may_return(end.key, new)

    def _may_return(self, name_key: str, new: Suggestion) -> bool:
        """A passing name is asked about once more, and only for other words from a later source."""
        offers = self._by_key[Kind.ENTITY, name_key]
        dismissed = {it.pk: it for it in offers if it.status == SuggestionStatus.DISMISSED}
        if len(dismissed) != 1 or new.source_id is None:
            return False
        (old,) = dismissed.values()
        is_later = old.session is None or new.session is None or new.session > old.session
        is_other_text = new.source_id != old.source_id and not same_words(new.quote, old.quote)
        return old.mentions <= FEW_MENTIONS and is_later and is_other_text

    def is_canon(self, new: Suggestion) -> bool:
        subject = self._roster.subject(new)
        if new.kind == Kind.LOG_ENTRY and subject.known:
            said = {word_key(it.value) for it in log_of(subject, self._roster)}
            is_said = word_key(new.text) in said or word_key(new.quote) in said - {""}
            return is_said and not new.effects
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
        if new.kind == Kind.ENTITY and old.status == SuggestionStatus.DISMISSED:
            matters_more = new.mentions > old.mentions or (new.introduces and not old.introduces)
            return not (matters_more and self._may_return(loose_key(new.name), new))
        if new.kind not in (Kind.DESCRIPTION, Kind.LOG_ENTRY):
            return True
        subject, other = self._roster.subject(new), self._roster.subject(old)
        if new.kind == Kind.DESCRIPTION and other.key != subject.key:
            return False
        # One sentence may tell of two deaths, or of one that the entry in canon did not set.
        if new.changes_its_subject and old.changes_its_subject and other.key != subject.key:
            return False
        if old.status == SuggestionStatus.ACCEPTED and not _has_effects_of(old, new):
            return False
        return adds_nothing(new, old, (*subject.names, *other.names))


def log_of(end: End, roster: Roster) -> list[Fact]:
    ids = list(end.known.member_ids) if end.known else []
    concerning = Q(entity__any=ids) | Q(other_ids__overlap=ids)
    return list(roster.facts.filter(concerning, kind=FactKind.LOG_ENTRY).select_related("shard"))


def _has_effects_of(old: Suggestion, new: Suggestion) -> bool:
    return dict(new.effects).keys() <= dict(old.effects).keys()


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
            identity = (tie if tie.type else roster.as_label(tie)).identity
            return tie.source.key == tie.target.key or identity in roster.ties_in_canon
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
