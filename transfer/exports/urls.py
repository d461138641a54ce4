from django.urls import path

from transfer.exports import views

urlpatterns = [
    path("settings/export/", views.exports, name="exports"),
    path("export/", views.download, name="download-export"),
]
