from django.urls import path

from assistant.narrator import views

urlpatterns = [
    path("scenes/narrate/", views.narrate, name="narrate"),
    path("scenes/<int:scene_id>/regenerate/", views.regenerate, name="regenerate-scene"),
    path("entities/<int:entity_id>/talk/", views.talk, name="talk-to"),
    path("entities/<int:entity_id>/talk/reply/", views.stream_reply, name="talk-reply"),
]
