"""Jobs and notifications."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaigns.jobs.queue import access_job, retry_job
from campaigns.models import Job, Notification
from campaigns.pages import Visit, gm_page, go_to


@gm_page
def activity(request: HttpRequest, visit: Visit) -> HttpResponse:
    jobs = Job.objects.filter(campaign=visit.campaign).exclude(status=Job.Status.DONE)
    context = {
        "jobs": jobs.order_by("-status", "id")[:100],
        "notifications": Notification.objects.of(visit.campaign).order_by("-id")[:100],
    }
    partial = request.headers.get("HX-Request")
    return render(request, f"campaigns/{'_' if partial else ''}activity.html", context)


@gm_page
@require_POST
def retry(request: HttpRequest, visit: Visit, job_id: int) -> HttpResponse:
    retry_job(access_job(visit.campaign, job_id))
    return go_to(request, "activity", visit.campaign.pk)
