import pytest
from django.test import Client
from django.urls import reverse


@pytest.fixture
def url(campaign):
    return lambda name, *args: reverse(name, args=[campaign.pk, *args])


@pytest.fixture
def player_client(player):
    client = Client()
    client.force_login(player)
    return client
