from django.urls import path

from campaigns.saving import drafting

urlpatterns = [
    path("drafts/", drafting.keep, name="keep-draft"),
    path("drafts/discard/", drafting.discard, name="discard-draft"),
    path("campaigns/<int:campaign_id>/drafts/", drafting.keep, name="keep-draft"),
]
