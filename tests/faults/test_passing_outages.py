"""An outage of a moment must not look like a lasting failure."""

import shutil
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from campaigns.jobs.running import claim, execute
from campaigns.models import Job
from shards.models import Upload
from shards.resources import add_resource
from shards.vectors import catch_up, unembedded
from tests.making import finish_jobs, make_shard
from tests.scripted_model import FAULTS


def test_vectors_follow_at_the_next_sweep_after_their_server_failed(
    campaign, scripted_model, settings
):
    settings.CANONKEEP_EMBEDDING_MODEL = "flaky"
    settings.CANONKEEP_EMBEDDING_BASE_URL = scripted_model.base_url
    scripted_model.embed = FAULTS["server error"]
    make_shard(campaign)
    finish_jobs(campaign)
    assert unembedded(campaign)

    scripted_model.embed = None
    catch_up()
    finish_jobs(campaign)

    assert not unembedded(campaign)


def test_a_file_is_not_called_damaged_because_its_disk_was_away(campaign, gm, tmp_path):
    upload = add_resource(campaign, ContentFile(b"The tide turns at noon.", "tides.md"), user=gm)
    stored, away = Path(default_storage.path(upload.incoming_key)), tmp_path / "away"
    reading = Job.objects.filter(campaign=campaign, kind="read_resource")
    shutil.move(stored, away)
    execute(claim(reading))
    assert "storage is not working" in reading.get().error

    shutil.move(away, stored)
    finish_jobs(campaign)

    assert Upload.objects.of(campaign).get().state == "ready"
