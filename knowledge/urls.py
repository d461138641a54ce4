from django.urls import path

from knowledge import views

urlpatterns = [
    path("", views.campaign_home, name="campaign"),
    path("entities/<int:entity_id>/", views.entity, name="entity"),
]
