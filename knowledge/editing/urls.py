from django.urls import path

from knowledge.editing import views

urlpatterns = [
    path("review/<int:shard_id>/edit/", views.edit_in_review, name="overlay-edit"),
    path("shards/<int:shard_id>/edit/", views.edit, name="shard-edit"),
]
