""" "That was never so": the text leaves canon for every viewpoint and every moment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.models import User

from campaigns.errors import BadInput, Conflict
from campaigns.models import Campaign
from campaigns.viewpoints import gm_viewpoint
from knowledge.changes.changing import canon_shard, statement_like
from knowledge.changes.echoes import Echo, echoes_of, rewritten
from knowledge.changes.record import Effect, Recorder, announce_replaced, recording
from knowledge.facts import access_fact, add_fact, draft_of
from knowledge.models import Change, FactKind, SceneShard
from prose.quotes import holds_quote
from prose.sentences import sentences
from shards.evidence import dependents_of, quotes_in, share_evidence
from shards.models import Shard, ShardRole
from shards.placements import copy_placements
from shards.review import reject_shards, restage_shards
from shards.staging import shards_for_review
from shards.store import add_shards
from shards.versions import succeed

REASON = "That was never so"


@dataclass(frozen=True)
class Retraction:
    """What retracting would do."""

    cuts: list[Echo]  # the shard itself, and then the echoes that were chosen
    echoes: list[Echo]
    dependents: list[Shard]


def plan_retraction(
    campaign: Campaign,
    shard_id: object,
    *,
    only: Sequence[str] | None = None,
    echo_ids: Iterable[int] = (),
) -> Retraction:
    """With `only`, just those of its sentences go, and the rest stays canon."""
    shard, chosen = canon_shard(campaign, shard_id), set(echo_ids)
    if shard.role == ShardRole.FACT and access_fact(campaign, shard.pk).kind == FactKind.NAME:
        raise Conflict("A name cannot be retracted. Rename the entity, or delete it.")
    if only is not None and not (only and all(part and part in shard.text for part in only)):
        raise BadInput("Choose the sentences that were never so, as they stand in the text.")
    echoes = echoes_of(shard, only)
    cuts = [Echo(shard, tuple(only or [shard.text])), *(e for e in echoes if e.shard.pk in chosen)]
    ids = [cut.shard.pk for cut in cuts]
    still_said = {
        fact_id
        for cut in cuts
        for fact_id, quote in quotes_in(cut.shard.pk)
        if holds_quote(_remainder(cut), quote)
    }
    resting = set(dependents_of(campaign, ids)) - still_said
    return Retraction(cuts, echoes, list(shards_for_review(campaign).filter(id__any=resting)))


def retract_shard(
    campaign: Campaign,
    shard_id: object,
    *,
    user: User | None,
    only: Sequence[str] | None = None,
    echo_ids: Iterable[int] = (),
) -> Change:
    """The text is rejected, so that no import brings it back."""
    with recording(campaign, Change.Kind.RETRACTED, user=user) as recorder:
        plan = plan_retraction(campaign, shard_id, only=only, echo_ids=echo_ids)
        ids = [cut.shard.pk for cut in plan.cuts]
        for cut in plan.cuts:
            _keep_remainder(recorder, cut)
        moved = restage_shards(campaign, ids, gm=user, reason=REASON).shard_ids
        reject_shards(campaign, ids, gm=user, reason=REASON)
        recorder.note(Effect.RETRACTED, ids)
        recorder.note(Effect.RESTAGED, sorted(set(moved) - set(ids)))
        announce_replaced(campaign, (cut.shard for cut in plan.cuts))
        return recorder.change


def _remainder(cut: Echo) -> str:
    text = rewritten(cut.shard.text, cut.sentences)
    return text if sentences(text) else ""


def _keep_remainder(recorder: Recorder, cut: Echo) -> None:
    """It takes the old shard's place: its moment, who knows it, and what rests on its words."""
    campaign, old, text = recorder.campaign, cut.shard, _remainder(cut)
    if not text:
        return
    fact = access_fact(campaign, old.pk) if old.role == ShardRole.FACT else None
    if fact and fact.value == old.text:
        new = add_fact(campaign, replace(draft_of(fact), value=text)).shard
    else:
        (new,) = add_shards(campaign, [statement_like(old, text)])
    if old.lineage:
        succeed(campaign, old, new)
    if (
        row := SceneShard.objects.canon(gm_viewpoint(campaign), history=True)
        .filter(pk=old.pk)
        .first()
    ):
        SceneShard(campaign=campaign, scene_id=row.scene_id, shard=new, part=row.part).save()
    copy_placements(campaign, old.pk, new.pk)
    share_evidence(campaign, old.pk, new)
    recorder.note(Effect.ADDED, [new.pk])
