from datetime import timedelta

from django.utils import timezone

from campaigns.models import Job
from enrichment.conflicts.jobs import judge_continuity
from tests.making import make_source


def judging(campaign):
    return Job.objects.filter(campaign=campaign, kind=judge_continuity.kind)


def test_a_save_keeps_no_job_waiting_for_long(campaign, scripted_model):
    make_source(campaign, "Ilse came.")

    assert judging(campaign).get().run_after < timezone.now() + timedelta(seconds=10)


def test_the_switch_for_automatic_runs_stops_it(api, campaign, scripted_model):
    api.patch("/enrichment/settings", enabled=False)

    make_source(campaign, "Ilse came.")

    assert not judging(campaign).exists()
