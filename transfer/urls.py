from django.urls import path

from transfer import views

urlpatterns = [
    path("library/upload/", views.upload, name="upload"),
]
