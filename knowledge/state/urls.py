from django.urls import path

from knowledge.state import views

urlpatterns = [path("", views.campaign_home, name="campaign")]
