from django.http import HttpRequest

from campaigns.api.base import Id, Schema, Success, gm_access, new_router
from shards.models import Upload
from shards.resources import access_resource, vanished_shards
from shards.sources import delete_source

router = new_router("Resources")


class Resembled(Schema):
    id: Id
    title: str


class ResourceOut(Schema):
    id: Id
    file_name: str
    status: str
    error: str | None
    warnings: list[str]
    format: str
    pages: int | None
    standing: str
    version: int
    resembles: Resembled | None = None


class ResourceDetail(ResourceOut):
    vanished_shard_ids: list[Id]


def resource_out(upload: Upload) -> ResourceOut:
    return ResourceOut(
        id=str(upload.pk),
        file_name=upload.file_name,
        status=upload.state,
        error=upload.error or None,
        warnings=upload.warnings,
        format=upload.format,
        pages=upload.pages,
        standing=upload.source.standing,
        version=upload.source.version,
        resembles=Resembled.model_validate(upload.resembles) if upload.resembles else None,
    )


@router.get("/{campaign_id}/resources/{resource_id}")
def get_resource(request: HttpRequest, campaign_id: str, resource_id: str) -> ResourceDetail:
    upload = access_resource(gm_access(request, campaign_id).campaign, resource_id)
    vanished = [str(pk) for pk in vanished_shards(upload).values_list("id", flat=True)]
    return ResourceDetail(**resource_out(upload).model_dump(), vanished_shard_ids=vanished)


@router.delete("/{campaign_id}/resources/{resource_id}")
def delete_resource(request: HttpRequest, campaign_id: str, resource_id: str) -> Success:
    access = gm_access(request, campaign_id)
    delete_source(access_resource(access.campaign, resource_id).source, user=access.user)
    return Success()
