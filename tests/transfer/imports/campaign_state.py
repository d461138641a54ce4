"""Importing as a user would, and what a campaign then holds."""

from django.core.files.base import ContentFile

from campaigns.models import Source
from campaigns.viewpoints import gm_viewpoint, viewpoint_named
from knowledge.directory import directory_of
from shards.models import Shard
from tests.making import finish_jobs
from tests.transfer.formats.exports import as_bytes, zipped
from transfer.imports.choices import Choices
from transfer.imports.previews import confirm_preview, start_preview
from transfer.imports.receiving import access_import
from transfer.imports.report import Report


def import_with(campaign, gm, files, name="vault.zip", **choices):
    """Through a preview. Returns the import."""
    data = zipped(files) if name.endswith(".zip") else as_bytes(files)
    preview = start_preview(campaign, ContentFile(data, name))
    finish_jobs(campaign)
    upload = confirm_preview(preview, Choices(**choices), user=gm)
    finish_jobs(campaign)
    upload.refresh_from_db()
    assert upload.state == "ready", upload.error
    return access_import(campaign, upload.pk)


def report_of(parent):
    parent.refresh_from_db()
    return Report(**parent.report)


def viewpoint(campaign, who):
    return gm_viewpoint(campaign) if who == "gm" else viewpoint_named(campaign, who)


def canon(campaign, who="gm"):
    """The texts of imported canon, by shard."""
    shards = Shard.objects.canon(viewpoint(campaign, who)).exclude(source__kind="about")
    return {shard.pk: shard.text for shard in shards}


def canon_text(campaign, who="gm"):
    return "\n".join(canon(campaign, who).values())


def entities(campaign, who="gm"):
    found = list(directory_of(viewpoint(campaign, who)))
    named = {known.name: known for known in found}
    assert len(named) == len(found), "Two entities have one name"
    return named


def note(campaign, title, **filters):
    return Source.objects.of(campaign).get(title=title, **filters)
