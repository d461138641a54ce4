"""Who can be in a scene, who is in the party, and who is pinned."""

from typing import NamedTuple

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict, NotFound
from campaigns.limits import parse_id
from campaigns.models import Campaign, Dataset
from campaigns.viewpoint_cache import ViewpointCache
from campaigns.viewpoints import gm_viewpoint, party_of
from knowledge.models import Fact, FactKind, PinnedCharacter


class OwnName(NamedTuple):
    shard_id: int
    value: str
    entity_kind: str


_names: ViewpointCache[dict[int, OwnName]] = ViewpointCache(size=4)


def names_of(campaign: Campaign) -> dict[int, OwnName]:
    """Each entity's own name. One that was merged keeps its own, to appear in disguise."""
    viewpoint = gm_viewpoint(campaign)

    def load() -> dict[int, OwnName]:
        names = Fact.objects.canon(viewpoint).filter(kind=FactKind.NAME)
        rows = names.order_by("pk").values_list("entity", "pk", "value", "entity__kind")
        return {entity_id: OwnName(pk, name, kind) for entity_id, pk, name, kind in rows}

    return dict(_names.get(viewpoint, load))


def pinned_of(campaign: Campaign) -> list[int]:
    pins = PinnedCharacter.objects.of(campaign).order_by("pk")
    return list(pins.values_list("entity", flat=True))


def set_in_party(campaign: Campaign, entity_id: object, in_party: bool) -> None:
    """A character in the party reads all that the party knows, from its first scene on."""
    with changing_canon(campaign):
        entity_id = _checked_id(campaign, entity_id)
        Dataset.objects.of(campaign).filter(pk=entity_id).update(in_party=in_party)
        if not in_party and entity_id in party_of(campaign):
            raise Conflict("A player has this character. Give them another one first.")


def set_pinned(campaign: Campaign, entity_id: object, pinned: bool) -> None:
    pins, entity_id = PinnedCharacter.objects.of(campaign), _checked_id(campaign, entity_id)
    if pinned:
        pins.get_or_create(campaign=campaign, entity_id=entity_id)
    else:
        pins.filter(entity=entity_id).delete()


def _checked_id(campaign: Campaign, entity_id: object) -> int:
    if parse_id(entity_id) not in names_of(campaign):
        raise NotFound("There is no such character in this campaign.")
    return parse_id(entity_id)
