from django.urls import path

from knowledge.reveals import view_as, views

urlpatterns = [
    path("reveal/", views.reveal_in_bulk, name="reveal-in-bulk"),
    path("reveal/picked/", views.reveal_picked, name="reveal-picked"),
    path("reveal/shards/<int:shard_id>/", views.reveal_shard, name="reveal-shard"),
    path("reveal/sources/<int:source_id>/", views.reveal_source, name="reveal-source"),
    path("reveal/sources/<int:source_id>/held-back/", views.held_back, name="held-back"),
    path("reveal/marks/", views.who_knows_now, name="who-knows-now"),
    path("view-as/", view_as.view_as, name="view-as"),
]
