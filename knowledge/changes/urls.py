from django.urls import path

from knowledge.changes import views

urlpatterns = [
    path("continuity/changes/", views.changes, name="changes"),
    path("changes/<int:change_id>/undo/", views.undo, name="undo-change"),
    path("shards/<int:shard_id>/changed/", views.that_changed, name="that-changed"),
    path("shards/<int:shard_id>/never-so/", views.never_so, name="never-so"),
    path("entities/<int:entity_id>/status/", views.status, name="set-status"),
]
