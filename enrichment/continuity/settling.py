"""The GM's three choices. Nothing leaves canon but by one of these."""

import re

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.errors import BadInput, Conflict, NotFound
from campaigns.limits import checked_choice
from campaigns.models import Campaign
from campaigns.sessions import current_session_number
from campaigns.viewpoints import gm_viewpoint
from enrichment.conflicts.canon import checked_canon
from enrichment.conflicts.finding import conflicts_of_scene, conflicts_of_shards
from enrichment.conflicts.keeping import remember_kept
from enrichment.conflicts.statements import Contradiction, Kind, Owner
from enrichment.models import KeptConflict
from enrichment.triage.cards import Triage
from enrichment.triage.conflicts import conflicts_of_cards
from enrichment.triage.decisions import accept_suggestions, dismiss_suggestions
from knowledge.changes.changing import change_shard, end_relationship, set_status
from knowledge.changes.echoes import rewritten
from knowledge.changes.retracting import retract_shard
from knowledge.models import Change, Fact, FactKind
from knowledge.scenes.finding import access_scene
from knowledge.scenes.parts import SceneParts
from knowledge.scenes.playing import update_scene
from shards.review import approve_shards, reject_shards
from shards.staging import shards_for_review, staging_shards

CHOICES = ("replace", "keep", "reject")
_ID = re.compile(r"(shard|suggestion|scene)-(\d{1,18})-([0-9a-f]{32})")


def settle_conflict(
    campaign: Campaign,
    conflict_id: str,
    choice: str,
    *,
    gm: User | None,
    session: int | None = None,
) -> Change | None:
    """Returns the change to canon, if there is one. A candidate waits until its last conflict."""
    choice = checked_choice(choice, CHOICES, what="The choice")
    owner, owner_id, key = _parts(conflict_id)
    with changing_canon(campaign):
        standing = _conflicts_of(campaign, owner, owner_id)
        conflict = next((each for each in standing if each.id == conflict_id), None)
        if conflict is None and owner == Owner.SHARD:
            conflict = _moved_conflict(campaign, owner_id, key)
        if conflict is None:
            raise Conflict("This conflict is gone: it was settled, or one of the texts changed.")
        if choice == "reject":
            return _reject(campaign, conflict, gm)
        change, waits = None, owner == Owner.SHARD and not conflict.new.statement.is_canon
        if choice == "replace":
            change = _replace(campaign, conflict, gm, session)
        else:
            remember_kept(campaign, [conflict], approved_id=owner_id if waits else None)
        if not _conflicts_of(campaign, owner, owner_id):
            if waits:
                approve_shards(campaign, [owner_id], gm=gm)
            elif owner == Owner.SUGGESTION and owner_id in Triage(campaign).cards:
                accept_suggestions(campaign, [owner_id], gm=gm)
        return change


def reopen_conflict(campaign: Campaign, conflict_id: str) -> None:
    """Take back "keep both"."""
    KeptConflict.objects.of(campaign).filter(key=_parts(conflict_id)[2]).delete()


def default_session(conflict: Contradiction, latest: int | None) -> int | None:
    new, old = conflict.new.statement.session, conflict.old.statement.session
    sessions = [each for each in (latest if new is None else new, old) if each is not None]
    return max(sessions, default=None)


def _parts(conflict_id: str) -> tuple[Owner, int, str]:
    if not (parts := _ID.fullmatch(conflict_id)):
        raise NotFound("There is no such conflict in this campaign.")
    return Owner(parts[1]), int(parts[2]), parts[3]


def _conflicts_of(campaign: Campaign, owner: Owner, pk: int) -> list[Contradiction]:
    if owner == Owner.SCENE:
        return conflicts_of_scene(access_scene(campaign, pk))
    if owner == Owner.SUGGESTION:
        card = Triage(campaign).cards.get(pk)
        return conflicts_of_cards(campaign, [card] if card else [])
    shards = staging_shards(campaign).filter(pk=pk) or checked_canon(campaign).filter(pk=pk)
    return conflicts_of_shards(campaign, shards)


def _moved_conflict(campaign: Campaign, shard_id: int, key: str) -> Contradiction | None:
    """Settling one conflict puts a new shard in a passage's place, and its others move to that."""
    was = shards_for_review(campaign).filter(pk=shard_id).first()
    if was is None:
        return None
    heirs = checked_canon(campaign).filter(
        source=was.source_id, position=was.position, content__title=was.title, id__gte=shard_id
    )
    return next((found for found in conflicts_of_shards(campaign, heirs) if found.key == key), None)


def _replace(
    campaign: Campaign, conflict: Contradiction, gm: User | None, session: int | None
) -> Change:
    old = conflict.old.statement
    if session is None:
        session = default_session(conflict, current_session_number(campaign))
    elif old.session is not None and session < old.session:
        raise BadInput(f"What it replaces dates from session {old.session}. Choose that or later.")
    if conflict.kind == Kind.DEAD:
        return set_status(campaign, conflict.entity_id, "alive", user=gm, session=session)[0]
    facts = Fact.objects.canon(gm_viewpoint(campaign))
    if facts.filter(pk=old.id, kind=FactKind.RELATIONSHIP, ended=False).exists():
        return end_relationship(campaign, old.id, user=gm, session=session)[0]
    text = rewritten(old.text, [conflict.old.raw], conflict.new.text)
    return change_shard(campaign, old.id, text, user=gm, session=session)[0]


def _reject(campaign: Campaign, conflict: Contradiction, gm: User | None) -> Change | None:
    new, sentence = conflict.new.statement, conflict.new.raw
    if new.is_canon:
        return retract_shard(campaign, new.id, user=gm, only=[sentence])
    if new.owner == Owner.SHARD:
        reject_shards(campaign, [new.id], gm=gm, reason="It contradicts canon")
    elif new.owner == Owner.SUGGESTION:
        dismiss_suggestions(campaign, [new.id])
    elif narrative := rewritten(new.text, [sentence]):
        update_scene(access_scene(campaign, new.id), SceneParts(narrative=narrative))
    else:
        raise Conflict("That sentence is the whole scene. Edit the scene, or delete it.")
    return None
