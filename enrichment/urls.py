from django.urls import path

from enrichment.neighbours import views as neighbours
from enrichment.views import settings, sources, triage

urlpatterns = [
    path("triage/", triage.triage, name="triage"),
    path("triage/badge/", triage.badge, name="triage-badge"),
    path("triage/progress/", triage.progress, name="triage-progress"),
    path("triage/decide/", triage.decide, name="triage-decide"),
    path("triage/undo/", triage.undo, name="triage-undo"),
    path("triage/<int:suggestion_id>/edit/", triage.edit, name="triage-edit"),
    path("neighbours/<int:shard_id>/", neighbours.beside, name="shard-neighbour"),
    path("neighbours/<int:shard_id>/replace/", neighbours.replace, name="replace-neighbour"),
    path("enrichment/<int:source_id>/", sources.status, name="enrichment-status"),
    path("enrichment/<int:source_id>/estimate/", sources.estimate, name="enrichment-estimate"),
    path("enrichment/<int:source_id>/start/", sources.enrich, name="enrich"),
    path("enrichment/rates/", settings.rates, name="enrichment-rates"),
    path("settings/enrichment/", settings.budgets, name="enrichment-settings"),
    path("settings/relationship-types/cleanup/", settings.cleanup, name="cleanup-types"),
    path("settings/relationship-types/cleanup/undo/", settings.undo, name="undo-cleanup"),
]
