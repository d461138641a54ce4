"""The one door for files, from the browser, the API and the command line."""

from django.contrib.auth.models import User
from django.core.files import File

from campaigns.models import Campaign
from shards.models import Upload
from shards.resources import add_resource


def receive_file(
    campaign: Campaign,
    file: File,
    *,
    user: User,
    approve: bool = False,
    standing: str | None = None,
    name: str | None = None,
) -> Upload:
    return add_resource(campaign, file, user=user, approve=approve, standing=standing, name=name)
