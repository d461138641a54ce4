"""The overlay spans all of a GM's campaigns, so these are not mounted under one."""

from django.urls import path

from shards.views import overlay

urlpatterns = [
    path("", overlay.overlay, name="overlay"),
    path("pulse/", overlay.pulse, name="pulse"),
    path("undo/", overlay.undo, name="overlay-undo"),
]
