from django.http import HttpRequest

from campaigns.api.base import Id, Number, Schema, Success, gm_access, new_router
from campaigns.limits import checked_count, parse_ids
from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from knowledge.reveals.offers import names_offered
from knowledge.reveals.selection import Selection, matching, of_source
from shards.presenting import ShardOut, shards_out
from shards.staging import access_shard

PREVIEWED_SHARDS = 100

router = new_router("Who knows what")


class Reveal(Schema):
    datasets: list[Id]
    session: Number | None = None
    names: list[Id] = []
    with_facts: bool = False


class Conceal(Schema):
    datasets: list[Id] | None = None


class BulkReveal(Reveal):
    folder: str = ""
    tag: str = ""
    heading: str = ""
    first_session: Number | None = None
    last_session: Number | None = None
    with_setups: bool = False
    preview: bool = False


class OfferedName(Schema):
    shard_id: Id
    name: str
    is_alias: bool


class Revealed(Success):
    shards: list[ShardOut]
    total: int
    offered_names: list[OfferedName]


def _apply(selection: Selection, body: Reveal) -> None:
    checked_count(len(body.datasets))
    selection.reveal(
        body.datasets,
        moment=end_of(body.session),
        names=parse_ids(body.names),
        with_facts=body.with_facts,
    )


def _revealed(selection: Selection, body: Reveal) -> Revealed:
    shards, campaign = list(selection.shards()), selection.campaign
    texts = [*(shard.text for shard in shards), *selection.subjects()]
    offers = names_offered(campaign, texts, unless_known_to=body.datasets)
    return Revealed(
        shards=shards_out(shards[:PREVIEWED_SHARDS], gm_viewpoint(campaign)),
        total=len(shards),
        offered_names=[OfferedName.model_validate(offer) for offer in offers],
    )


@router.post("/{campaign_id}/shards/{shard_id}/reveal")
def reveal_shard(request: HttpRequest, campaign_id: str, shard_id: str, body: Reveal) -> ShardOut:
    """Adds to who knows it. An empty list of datasets makes it the GM's secret again."""
    campaign = gm_access(request, campaign_id).campaign
    shard = access_shard(campaign, shard_id)
    selection = Selection(campaign, shard_ids=[shard.pk])
    _apply(selection, body) if body.datasets else selection.conceal()
    return shards_out([shard], gm_viewpoint(campaign))[0]


@router.post("/{campaign_id}/shards/{shard_id}/conceal")
def conceal_shard(request: HttpRequest, campaign_id: str, shard_id: str, body: Conceal) -> ShardOut:
    campaign = gm_access(request, campaign_id).campaign
    shard = access_shard(campaign, shard_id)
    Selection(campaign, shard_ids=[shard.pk]).conceal(body.datasets)
    return shards_out([shard], gm_viewpoint(campaign))[0]


@router.post("/{campaign_id}/sources/{source_id}/reveal")
def reveal_source(request: HttpRequest, campaign_id: str, source_id: str, body: Reveal) -> Revealed:
    selection = of_source(gm_access(request, campaign_id).campaign, source_id)
    _apply(selection, body)
    return _revealed(selection, body)


@router.post("/{campaign_id}/sources/{source_id}/conceal")
def conceal_source(
    request: HttpRequest, campaign_id: str, source_id: str, body: Conceal
) -> Success:
    of_source(gm_access(request, campaign_id).campaign, source_id).conceal(body.datasets)
    return Success()


@router.post("/{campaign_id}/reveal")
def reveal_in_bulk(request: HttpRequest, campaign_id: str, body: BulkReveal) -> Revealed:
    criteria = body.model_dump(exclude={*Reveal.model_fields, "preview"})
    selection = matching(gm_access(request, campaign_id).campaign, **criteria)
    if not body.preview:
        _apply(selection, body)
    return _revealed(selection, body)
