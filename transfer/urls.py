from django.urls import include, path

from transfer import views

urlpatterns = [
    path("library/upload/", views.upload, name="upload"),
    path("imports/", include("transfer.imports.urls")),
]
