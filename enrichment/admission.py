"""Letting into triage only what is new, whoever proposes it."""

import uuid
from collections.abc import Sequence

from enrichment.cast import Cast
from enrichment.ends import set_others, set_subject, set_target
from enrichment.memory import Memory, adds_nothing
from enrichment.models import Suggestion, SuggestionKind, SuggestionStatus
from enrichment.roster import End, Roster, pending_suggestions, suggestions_of
from knowledge.facts import MOST_OTHERS
from knowledge.models import EntityKind
from prose.names import loose_key

Kind, Status = SuggestionKind, SuggestionStatus


def admit(roster: Roster, drafts: Sequence[Suggestion]) -> list[Suggestion]:
    """For each draft: itself, saved; the suggestion that it repeats; or itself, unsaved."""
    kinds = {Kind.ENTITY.value, Kind.RELATIONSHIP_TYPE.value, *(draft.kind for draft in drafts)}
    earlier = suggestions_of(roster.campaign).filter(kind__in=kinds).order_by("id")
    memory = Memory(roster, earlier.exclude(status__in=[Status.STALE, Status.KNOWN]))
    cast = Cast(roster.cast_members() if any(d.kind == Kind.ENTITY for d in drafts) else [])
    admitted = []
    for draft in drafts:
        if draft.kind == Kind.RELATIONSHIP:
            _turn_forward(draft, roster)
        if old := memory.earlier(draft):
            _fill_in(old, draft)
            _add_to_entry(old, draft, roster)
        elif memory.is_canon(draft):
            draft.status = Status.KNOWN
        elif draft.kind != Kind.ENTITY and memory.needs_what_was_dismissed(draft):
            # Kept, so that reopening the name or the type brings it too.
            draft.status = Status.DISMISSED
            draft.save()
            memory.add(draft)
        else:
            _save(draft, roster, memory, cast)
        admitted.append(old or draft)
    return admitted


def _turn_forward(draft: Suggestion, roster: Roster) -> None:
    tie = roster.tie(draft)
    if tie.type and roster.has_ends_of(draft):
        set_subject(draft, tie.source)
        set_target(draft, tie.target)
        draft.type_name, draft.label = tie.name, tie.own_words


def _fill_in(old: Suggestion, draft: Suggestion) -> None:
    """A name that was only mentioned at first may be introduced properly later on."""
    is_bare = old.kind == draft.kind == Kind.ENTITY and not (old.introduces or old.target_name)
    says_more = draft.introduces or (draft.text and not old.text)
    if is_bare and says_more and old.status == Status.PENDING and not old.unedited:
        fields = ["text", "source_id", "passage_id", "quote", "secret", "session", "run", "score"]
        fields += ["mentions"]
        fields += ["entity_kind"] if draft.entity_kind != EntityKind.OTHER else []
        vars(old).update({field: getattr(draft, field) for field in fields}, folded=False)
        old.save()
        _drop_descriptions_that_repeat(old)


def _add_to_entry(old: Suggestion, draft: Suggestion, roster: Roster) -> None:
    """A second reading of one event may know more of whom it concerns, and what it changes."""
    is_open = old.status == Status.PENDING and not (old.unedited or old.corrects_id)
    if not (is_open and old.kind == draft.kind == Kind.LOG_ENTRY):
        return
    concerned = [end for it in (old, draft) for end in (roster.subject(it), *roster.others(it))]
    if draft.changes_its_subject:
        set_subject(old, roster.subject(draft))
        old.sets_status = old.sets_status or draft.sets_status
        if not old.target_name and (holder := roster.target(draft)):
            set_target(old, holder)
    own = roster.subject(old).key
    set_others(old, [end for end in concerned if end.key != own][:MOST_OTHERS])
    old.opens_hook = old.opens_hook or draft.opens_hook
    old.resolves_id = old.resolves_id or draft.resolves_id
    old.score = max(old.score, draft.score)
    old.save()


def _save(draft: Suggestion, roster: Roster, memory: Memory, cast: Cast) -> None:
    if draft.kind == Kind.ENTITY and not draft.target_name:
        namesakes = cast.namesakes(draft.name, draft.entity_kind)
        if len(namesakes) == 1 and (namesakes[0].id or draft.run):
            set_target(draft, roster.end(namesakes[0].name, namesakes[0].kind, namesakes[0].id))
    if draft.kind == Kind.RELATIONSHIP:
        # A caller who names a type asks for it. What was read from a text has to recur first.
        is_wanted = draft.source_id is None or memory.has_phrase(draft.type_name)
        if is_wanted and not roster.tie(draft).type:
            _propose_type_of(draft, memory)
        draft.text = ""
    for end in memory.names_brought_back(draft) if draft.kind != Kind.ENTITY else ():
        _ask_again_about(end, draft, memory)
    draft.save()
    memory.add(draft)
    if draft.kind == Kind.ENTITY and draft.introduces and not draft.target_name:
        _drop_descriptions_that_repeat(draft)


def _ask_again_about(end: End, fact: Suggestion, memory: Memory) -> None:
    shared = ("campaign", "proposer", "source", "passage_id", "quote", "secret", "session", "run")
    newcomer = Suggestion(kind=Kind.ENTITY, name=end.name, entity_kind=end.kind, score=fact.score)
    for field in shared:
        setattr(newcomer, field, getattr(fact, field))
    newcomer.save()
    memory.add(newcomer)


def _propose_type_of(use: Suggestion, memory: Memory) -> None:
    proposal = Suggestion(
        campaign=use.campaign,
        kind=Kind.RELATIONSHIP_TYPE,
        proposer=use.proposer,
        type_name=use.type_name,
        text=use.text,
        run=use.run or uuid.uuid4(),
    )
    # One that was accepted or mapped is asked again only because the GM has deleted it since.
    earlier = memory.earlier(proposal)
    if earlier is None:
        proposal.save()
        memory.add(proposal)
    elif earlier.status != Status.PENDING:
        earlier.status, earlier.batch = Status.PENDING, None
        earlier.save()


def _drop_descriptions_that_repeat(newcomer: Suggestion) -> None:
    """The sub-agents run at once, so the description's may have said this first."""
    key, names = loose_key(newcomer.name), (newcomer.name, *newcomer.aliases)
    for other in pending_suggestions(newcomer.campaign).filter(kind=Kind.DESCRIPTION, entity=None):
        if loose_key(other.name) == key and adds_nothing(other, newcomer, names):
            other.delete()
