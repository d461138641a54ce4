"""Writes one scene's shards, dated to it, and keeps the record by which it can be taken back."""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import Any

from django.contrib.auth.models import User

from campaigns.models import Standing
from campaigns.viewpoints import (
    Viewpoint,
    character_viewpoint,
    gm_viewpoint,
    party_of,
    party_viewpoint,
)
from knowledge.entities import current_fact
from knowledge.facts import NewFact, add_fact
from knowledge.models import Fact, LearntName, Scene, SceneShard
from knowledge.models.facts import NAMING
from shards.evidence import names_used_by
from shards.models import Placement, Shard, Status
from shards.placements import datasets_named, reveal_shards
from shards.store import NewShard, add_shards
from shards.versions import succeed


class SceneWriter:
    def __init__(self, scene: Scene, user: User | None) -> None:
        self.scene, self.campaign, self.user = scene, scene.campaign, user
        self.moment = scene.source.moment
        (self.world,) = datasets_named(self.campaign, ["world"])
        (self.main,) = datasets_named(self.campaign, ["main"])
        self.present = [row.entity_id for row in scene.characters.all() if row.present]
        # The datasets that learn what anyone there could see.
        self.audience = [self.main] if scene.is_for_the_party else self.present

    def names_known(self, *, to_everyone: bool = False) -> list[Fact]:
        """The names and aliases that the party, or everyone, has heard by this scene."""
        viewpoint = party_viewpoint(self.campaign).at(self.moment)
        if to_everyone:
            viewpoint = replace(viewpoint, datasets=frozenset([self.world]))
        return _names_known_to(viewpoint)

    def names_heard_by_audience(self) -> list[list[Fact]]:
        """By the party, or by each one present. Where a player's character is, only they count."""
        if self.scene.is_for_the_party:
            return [self.names_known()]
        players = [pk for pk in party_of(self.campaign) if pk in self.present]
        return [
            _names_known_to(character_viewpoint(self.campaign, pk).at(self.moment))
            for pk in players or self.present
        ]

    def add(
        self,
        part: str,
        drafts: Sequence[NewShard],
        to: Sequence[int] = (),
        *,
        holding_back: Container[int] = (),
    ) -> list[Shard]:
        """Add shards, and place those that are neither secret nor at a held-back position."""
        drafts = [replace(draft, **self._stamp(part)) for draft in drafts]
        shards = add_shards(self.campaign, drafts, user=self.user)
        self.record(part, [shard.pk for shard in shards])
        open_ids = [
            shard.pk for shard in shards if not (shard.secret or shard.position in holding_back)
        ]
        reveal_shards(self.campaign, open_ids, to, moment=self.moment)
        return shards

    def add_version(
        self, part: str, draft: NewFact, to: Sequence[int] = (), *, after: Sequence[Shard] = ()
    ) -> None:
        """Add a fact as the latest of its kind. Shards in `after` become versions just before."""
        old = current_fact(self.campaign, draft.entity_id, draft.kind)
        new = add_fact(self.campaign, replace(draft, **self._stamp(part)), user=self.user)
        first, *later = [*([old.shard] if old else []), *after, new.shard]
        for shard in later:
            succeed(self.campaign, first, shard)
        self.record(part, [new.pk])
        if to:
            self.teach(list(names_used_by([new.pk])), to)
            reveal_shards(self.campaign, [new.pk], to, moment=self.moment)

    def teach(self, name_ids: Sequence[int], dataset_ids: Sequence[int]) -> None:
        """Reveal names from this scene on, where they are not known by now."""
        placed = Placement.objects.canon(gm_viewpoint(self.campaign)).filter(
            shard__any=name_ids, dataset__any=dataset_ids, innate=False
        )
        since = {(row.shard_id, row.dataset_id): row.moment or 0 for row in placed}
        LearntName.objects.bulk_create(
            LearntName(
                campaign=self.campaign,
                scene=self.scene,
                name_id=name_id,
                dataset_id=dataset_id,
                later_moment=since.get((name_id, dataset_id)),
            )
            for name_id in name_ids
            for dataset_id in dataset_ids
            if (name_id, dataset_id) not in since or since[name_id, dataset_id] > (self.moment or 0)
        )
        reveal_shards(self.campaign, name_ids, dataset_ids, moment=self.moment, keep_earlier=True)

    def record(self, part: str, shard_ids: Sequence[int]) -> None:
        SceneShard.objects.bulk_create(
            SceneShard(campaign=self.campaign, scene=self.scene, shard_id=shard_id, part=part)
            for shard_id in shard_ids
        )

    def _stamp(self, part: str) -> dict[str, Any]:
        return {
            "status": Status.APPROVED,
            "standing": Standing.LORE if part == SceneShard.Part.LOREBOOK else Standing.HAPPENED,
            "source": self.scene.source,
            "moment": self.moment,
        }


def _names_known_to(viewpoint: Viewpoint) -> list[Fact]:
    return list(Fact.objects.canon(viewpoint).filter(kind__in=NAMING).order_by("pk"))
