from django.urls import path

from enrichment.continuity import views

urlpatterns = [
    path("continuity/", views.continuity, name="continuity"),
    path("continuity/audit/", views.audit_progress, name="audit-progress"),
    path("continuity/shards/<int:shard_id>/", views.of_shard, name="shard-conflicts"),
    path("continuity/scenes/<int:scene_id>/", views.of_scene, name="scene-conflicts"),
    path("continuity/sources/<int:source_id>/", views.of_source, name="source-conflicts"),
    path("continuity/sources/<int:source_id>/judge/", views.judge, name="judge-source"),
    path("continuity/<slug:conflict_id>/settle/", views.settle, name="settle-conflict"),
    path("continuity/<slug:conflict_id>/reopen/", views.reopen, name="reopen-conflict"),
]
