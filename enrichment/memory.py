"""What has been suggested before, or is canon already, so that it is not suggested again."""

from collections import defaultdict
from collections.abc import Iterable
from copy import copy

from campaigns.moments import session_of
from enrichment.models import Proposer, Suggestion, SuggestionKind, SuggestionStatus
from enrichment.repeats import repeats, retells
from enrichment.roster import End, Roster
from enrichment.text.name_index import loose_key
from knowledge.models import FactKind
from prose.sentences import split_sentences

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
            return any(
                self._same_event(new, text, subject, session_of(moment))
                for text, moment in log.values_list("value", "shard__moment")
            )
        return is_outdated(new, self._roster)

    def _keys(self, suggestion: Suggestion) -> list[object]:
        """Only suggestions that share a key can say the same."""
        kind = suggestion.kind
        if kind == Kind.RELATIONSHIP_TYPE:
            return [(kind, suggestion.type_name)]
        if kind == Kind.RELATIONSHIP:
            return [self._roster.tie(suggestion).identity]
        subject = self._roster.subject(suggestion).key
        if kind == Kind.ENTITY:
            names = [(kind, loose_key(name)) for name in (suggestion.name, *suggestion.aliases)]
            # A newcomer's first description counts as said, too.
            return [*names, (Kind.DESCRIPTION, subject)]
        quoted = [(kind, suggestion.source_id, suggestion.quote)] if suggestion.quote else []
        return [(kind, subject), *quoted]

    def _says_the_same(self, new: Suggestion, old: Suggestion) -> bool:
        if new.kind not in (Kind.DESCRIPTION, Kind.LOG_ENTRY):
            return True
        subject = self._roster.subject(new)
        if self._roster.subject(old).key != subject.key:
            return new.kind == Kind.LOG_ENTRY and retells(new.text, old.text)
        is_reread = new.proposer != Proposer.CALLER and new.run != old.run and new.kind == old.kind
        if is_reread and new.quote == old.quote:
            return True
        if new.kind == Kind.LOG_ENTRY:
            return self._same_event(new, old.text, subject, old.session)
        return bool(old.text) and repeats(new.text, old.text, names=_names(subject))

    def _same_event(self, new: Suggestion, text: str, subject: End, session: int | None) -> bool:
        same = retells if session == new.session else repeats
        return same(new.text, text, names=_names(subject))


def is_outdated(suggestion: Suggestion, roster: Roster) -> bool:
    """Whether canon has come to say this by other means."""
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
            said = f"{roster.description(subject)} {roster.description(subject, secret=True)}"
            is_rewording = repeats(suggestion.text, suggestion.replaces, names=_names(subject))
            if suggestion.replaces and (suggestion.proposer == Proposer.CALLER or not is_rewording):
                return suggestion.text in said and suggestion.replaces not in said
            return says_already(said, suggestion.text, _names(subject))
    return False


def says_already(description: str, news: str, names: Iterable[str]) -> bool:
    names, old = list(names), [description, *split_sentences(description)]
    return bool(description.strip()) and all(
        any(repeats(sentence, earlier, names=names) for earlier in old)
        for sentence in split_sentences(news)
    )


def _names(end: End) -> tuple[str, ...]:
    return end.known.names if end.known else (end.name,)
