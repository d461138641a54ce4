from django.urls import path

from campaigns.views import activity, campaigns

urlpatterns = [
    path("settings/", campaigns.settings, name="settings"),
    path("delete/", campaigns.delete, name="delete-campaign"),
    path("activity/", activity.activity, name="activity"),
    path("jobs/<int:job_id>/retry/", activity.retry, name="retry-job"),
]
