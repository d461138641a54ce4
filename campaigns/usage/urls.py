from django.urls import path

from campaigns.usage import views

urlpatterns = [
    path("model/", views.model_settings, name="model-settings"),
    path("model/test/", views.try_model, name="test-model"),
    path("campaigns/<int:campaign_id>/settings/usage/", views.usage, name="usage"),
]
