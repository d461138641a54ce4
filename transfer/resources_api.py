from django.http import HttpRequest
from ninja import File, Form, Query, UploadedFile

from campaigns.api.base import Paging, Schema, gm_access, new_router
from shards.api.resources import ResourceOut, resource_out
from shards.resources import uploads
from transfer.intake import receive_file

router = new_router("Resources")


class ResourceList(Schema):
    resources: list[ResourceOut]
    total: int


@router.get("/{campaign_id}/resources")
def list_resources(request: HttpRequest, campaign_id: str, paging: Query[Paging]) -> ResourceList:
    found = uploads(gm_access(request, campaign_id).campaign).order_by("source_id")
    return ResourceList(resources=[resource_out(u) for u in paging.of(found)], total=found.count())


@router.post("/{campaign_id}/resources")
def upload_resource(
    request: HttpRequest,
    campaign_id: str,
    file: File[UploadedFile],
    approve: Form[bool] = False,
    standing: Form[str] = "",
) -> ResourceOut:
    """`approve` says that these are the GM's own notes, which skip review."""
    access = gm_access(request, campaign_id)
    upload = receive_file(
        access.campaign, file, user=access.user, approve=approve, standing=standing
    )
    return resource_out(upload)
