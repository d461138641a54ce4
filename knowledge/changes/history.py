"""How things changed: the versions that a viewpoint has known, oldest first."""

from collections import defaultdict

from django.db.models import F, Q

from campaigns.viewpoints import Viewpoint
from knowledge.changes.echoes import sentences_only_in
from knowledge.directory import Known
from knowledge.models import ChangeStep, Fact
from shards.models import Shard
from shards.models.gate import IS_PASSAGE


def versions_of(viewpoint: Viewpoint, shard: Shard) -> list[list[Shard]]:
    return _lineages(viewpoint, Q(lineage=shard.lineage)) if shard.lineage else []


def versions_about(viewpoint: Viewpoint, known: Known) -> list[list[Shard]]:
    either_side = Q(entity__any=known.member_ids) | Q(target__any=known.member_ids)
    facts = Fact.objects.canon(viewpoint, history=True).filter(either_side)
    return _lineages(viewpoint, Q(lineage__in=facts.values("shard__lineage")))


def differences_in(steps: list[ChangeStep]) -> list[tuple[ChangeStep, str]]:
    """One change's steps, each with just the sentences that it took away or brought."""
    effect = ChangeStep.Effect

    def text_of(*effects: str) -> str:
        return "\n\n".join(step.shard.text for step in steps if step.effect in effects)

    before, after = text_of(effect.OUTDATED, effect.RETRACTED), text_of(effect.ADDED)
    # Retracted words are taken out of each version of a shard, and are shown once.
    seen = (step for step in steps if step.effect not in (effect.TOLD, effect.UNWRITTEN))
    alike = {(step.effect, step.shard.text): step for step in seen}
    shown = list(alike.values())
    differing = [
        (step, "\n".join(found))
        for step in shown
        if (
            found := sentences_only_in(
                step.shard.text, before if step.effect == effect.ADDED else after
            )
        )
        or step.effect == effect.RESTAGED
    ]
    return differing or [(step, step.shard.text) for step in shown]


def _lineages(viewpoint: Viewpoint, which: Q) -> list[list[Shard]]:
    """One readable version is no history: showing it would tell that there is another."""
    shards = Shard.objects.canon(viewpoint, history=True).filter(which)
    lineages = defaultdict(list)
    for shard in shards.order_by(IS_PASSAGE.desc(), F("moment").asc(nulls_first=True), "id"):
        lineages[shard.lineage].append(shard)
    return [versions for versions in lineages.values() if len(versions) > 1]
