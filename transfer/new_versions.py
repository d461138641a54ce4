"""The GM's word on whether a file is a new version of another."""

from django.contrib.auth.models import User
from django.core.files import File

from campaigns.canon_lock import changing_canon
from campaigns.errors import Conflict, NotFound
from campaigns.limits import parse_id
from campaigns.models import Campaign, Source
from campaigns.storage import local_copy
from shards.models import Upload
from shards.resources import access_resource, decline_version
from shards.sources import delete_source
from transfer.intake import receive_file


def access_versioned(campaign: Campaign, source_id: object) -> Source:
    """A file, or a note that was imported in one."""
    source = Source.objects.of(campaign).filter(pk=parse_id(source_id)).first()
    if source is None or source.resource_id is None:
        raise NotFound("There is no such file or imported note in this campaign.")
    return source


def settle_version(offered: Upload, *, is_version: bool, user: User) -> Upload:
    """Answer an offer. Gives the resource that holds the file from now on."""
    campaign = offered.campaign
    with changing_canon(campaign):
        offered = access_resource(campaign, offered.pk)
        earlier = offered.resembles
        if not is_version:
            decline_version(offered)
            return offered
        if earlier is None:
            raise Conflict("This file is not offered as a new version of any other.")
        if offered.state == Upload.State.PROCESSING:
            raise Conflict("This file is still being read. Answer once it is ready.")
        name, key, approve = offered.file_name, offered.key, offered.source.pre_approved
        # Its stored file is deleted only once this transaction has ended.
        delete_source(offered.source, user=user)
        with local_copy(key) as path, path.open("rb") as file:
            return receive_file(
                campaign, File(file), name=name, user=user, approve=approve, version_of=earlier
            )
