from django.urls import include, path

from transfer import views

urlpatterns = [
    path("library/upload/", views.upload, name="upload"),
    path("library/<int:resource_id>/new-version/", views.upload_version, name="upload-version"),
    path("library/<int:resource_id>/is-version/", views.answer_offer, name="version-offer"),
    path("imports/", include("transfer.imports.urls")),
]
