"""Adding suggestions to triage. Nothing here changes canon."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from django.db import transaction

from campaigns.errors import BadInput
from campaigns.limits import checked_choice, checked_line, checked_text
from campaigns.models import Campaign, Source
from campaigns.moments import moment_at
from enrichment import ranking
from enrichment.admission import admit
from enrichment.cast import Cast
from enrichment.ends import check_two_ends, end_given, set_subject, set_target
from enrichment.findings import Finding
from enrichment.models import Proposer, Suggestion, SuggestionKind
from enrichment.roster import Roster, suggestions_of
from enrichment.type_names import type_name
from knowledge.models import EntityKind

Kind = SuggestionKind
TEXT_CHARACTERS = 20_000


@contextmanager
def changing_triage(campaign: Campaign) -> Iterator[None]:
    """The lock of `changing_canon`, without outdating the campaign's caches."""
    with transaction.atomic():
        list(Campaign.objects.filter(pk=campaign.pk).select_for_update(no_key=True))
        yield


def propose(
    campaign: Campaign,
    kind: str,
    *,
    name: str = "",
    entity_kind: str = EntityKind.OTHER,
    entity: str | int = "",
    source: str | int = "",
    type: str = "",
    target: str | int = "",
    text: str = "",
    session: int | None = None,
    secret: bool = False,
) -> Suggestion:
    """Propose an entity (`name`, `entity_kind`, `text`), a whole new description or a log entry
    (`entity`, `text`), a relationship (`source`, `type`, `target`) or a type (`name`, `text`).

    Entities are given by id or by name; one that is new is created when this is accepted. A repeat
    returns the earlier suggestion, so only the status `pending` means that the GM will be asked.
    """
    checked_choice(kind, Kind.values, what="A suggestion's kind")
    text = checked_text(text, what="The text", limit=TEXT_CHARACTERS).strip()
    if session is not None:
        moment_at(session)
    draft = Suggestion(
        campaign=campaign,
        kind=kind,
        proposer=Proposer.CALLER,
        text=text,
        session=session,
        secret=secret,
    )
    with changing_triage(campaign):
        roster = Roster(campaign)
        if kind == Kind.ENTITY:
            draft.name = checked_line(name, what="The name")
            draft.entity_kind = checked_choice(entity_kind, EntityKind.values, what="The kind")
        elif kind == Kind.RELATIONSHIP_TYPE:
            draft.type_name = checked_type_name(name or type)
        elif kind == Kind.RELATIONSHIP:
            draft.type_name = checked_type_name(type, roster)
            set_subject(draft, end_given(roster, source, "The source"))
            set_target(draft, end_given(roster, target, "The target"))
            check_two_ends(draft, roster)
        else:
            set_subject(draft, subject := end_given(roster, entity, "The entity"))
            checked_line(text, what="The text", limit=TEXT_CHARACTERS)
            if kind == Kind.DESCRIPTION:
                draft.replaces = roster.description(subject, secret=secret)
        (suggestion,) = admit(roster, [draft])
        if suggestion.pk is None:
            suggestion.save()
        return suggestion


@dataclass(frozen=True)
class ImportedTie:
    """Each end is an entity's id and name. They may still be waiting for review."""

    source: tuple[int, str]
    wording: str
    target: tuple[int, str]
    found_in: Source
    quote: str = ""
    secret: bool = False


def propose_ties(campaign: Campaign, ties: Sequence[ImportedTie]) -> None:
    """As `propose`, in bulk. Each shows once both its ends are canon, and goes with its source."""
    drafts = [
        Suggestion(
            campaign=campaign,
            kind=Kind.RELATIONSHIP,
            proposer=Proposer.CALLER,
            entity_id=tie.source[0],
            name=tie.source[1],
            type_name=type_name(tie.wording),
            target_id=tie.target[0],
            target_name=tie.target[1],
            source=tie.found_in,
            quote=tie.quote,
            secret=tie.secret,
        )
        for tie in ties
        if type_name(tie.wording)
    ]
    with changing_triage(campaign):
        admit(Roster(campaign), drafts)


def record_findings(
    source: Source, findings: Sequence[Finding], cast: Cast, *, run: uuid.UUID, by_model: bool
) -> None:
    """Store what is new among a sub-agent's findings. The caller holds `changing_triage`."""
    proposer = Proposer.MODEL if by_model else Proposer.RULES
    drafts = [_draft(source, finding, cast, run, proposer) for finding in findings]
    roster = Roster(source.campaign)
    # An entity may have been deleted while the model was thinking.
    admit(roster, list(filter(roster.has_ends_of, drafts)))
    of_run = suggestions_of(source.campaign).filter(source=source, run=run)
    cards = of_run.exclude(kind=Kind.RELATIONSHIP_TYPE)
    rows = cards.values_list("id", "kind", "score", "sure")
    best = ranking.best_ids(ranking.Ranked(*row) for row in rows)
    cards.filter(folded=False).exclude(id__any=best).update(folded=True)
    cards.filter(folded=True, id__any=best).update(folded=False)


def checked_type_name(wording: str, roster: Roster | None = None) -> str:
    wording = checked_line(wording, what="The type", limit=80)
    if not type_name(wording):
        raise BadInput("The type needs at least one letter or digit.")
    return wording if roster and roster.book.resolve(wording) else type_name(wording)


def _draft(
    source: Source, finding: Finding, cast: Cast, run: uuid.UUID, proposer: str
) -> Suggestion:
    subject, target = finding.subject, finding.target
    return Suggestion(
        campaign=source.campaign,
        kind=finding.kind,
        proposer=proposer,
        entity_id=subject.id,
        name=subject.name[:200],
        entity_kind=subject.kind,
        aliases=[] if subject.id else [alias[:200] for alias in subject.aliases],
        target_id=target.id if target else None,
        target_name=target.name[:200] if target else "",
        target_kind=target.kind if target else EntityKind.OTHER,
        type_name=finding.type,
        text=finding.text,
        replaces=finding.replaces,
        source=source,
        passage_id=finding.sentence.passage_id,
        quote=finding.sentence.raw,
        secret=finding.sentence.secret,
        session=source.session.number if source.session else None,
        run=run,
        score=ranking.score(finding, cast),
        sure=ranking.is_sure(finding),
    )
