from collections import Counter

import pytest
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.test import Client

from campaigns.api.base import Schema
from config.api import api as whole_api
from shards.models import Posting, Shard
from tests.api import Api
from tests.making import make_entity


def test_a_gm_sees_only_their_own_campaigns(campaign):
    stranger = Api(User.objects.create_superuser("stranger"), campaign)

    assert stranger.client.get("/api/campaigns").json() == {"campaigns": [], "total": 0}
    assert stranger.get(status=404) == stranger.client.get("/api/campaigns/nonsense").json()


def test_a_campaign_is_created_changed_and_listed(api):
    body = {"name": "Élan", "language": "French"}
    made = api.client.post("/api/campaigns", body, "application/json").json()

    assert (made["name"], made["language"], type(made["id"])) == ("Élan", "fr", str)
    assert api.patch(description="Eels.")["description"] == "Eels."
    listed = api.client.get("/api/campaigns?limit=1").json()
    assert (len(listed["campaigns"]), listed["total"]) == (1, 2)


def test_deleting_a_campaign_removes_its_rows_and_files(
    api, campaign, django_capture_on_commit_callbacks
):
    api.upload("book.md", "The bell rings.")
    make_entity(campaign, "Ada", description="A rower.")

    with django_capture_on_commit_callbacks(execute=True):
        api.delete()

    assert not Shard.unfiltered.exists()
    assert not Posting.unfiltered.exists()
    assert not default_storage.exists(f"campaigns/{campaign.pk}")
    assert not default_storage.exists(f"uploads/{campaign.pk}")


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_no_valid_token_is_401(db, headers):
    response = Client(enforce_csrf_checks=True).post("/api/campaigns", headers=headers)

    assert (response.status_code, list(response.json())) == (401, ["error"])


def test_a_login_needs_its_csrf_token_to_write(gm):
    client = Client(enforce_csrf_checks=True)
    client.force_login(gm)
    token = client.get("/").cookies["canonkeep_csrf"].value

    def create(**headers):
        return client.post("/api/campaigns", {"name": "New"}, "application/json", headers=headers)

    assert (create().status_code, list(create().json())) == (403, ["error"])
    assert create(**{"X-CSRFToken": token}).status_code == 200


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ("[]", "body"),
        ("{}", "name"),
        ('{"name": 5}', "name"),
        ('{"name": " "}', "cannot be empty"),
        ('{"name": "x", "language": "elvish"}', "language"),
    ],
    ids=range(8),
)
def test_a_bad_body_is_400_with_its_cause(api, body, cause):
    response = api.client.post("/api/campaigns", body, "application/json")

    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_every_error_has_the_same_shape(api):
    assert "error" in api.get("/nowhere", 404)
    assert "1000" in api.get("/jobs", 400, limit=1001)["error"]
    assert "error" in api.client.put(f"{api.base}/jobs").json()


def test_openapi_describes_the_routes(api):
    paths = api.client.get("/api/openapi.json").json()["paths"]

    assert "/api/campaigns/{campaign_id}/autorag/search" in paths


def test_an_optional_field_may_be_null_under_either_spelling(api):
    for name in ("max_results", "maxResults"):
        assert api.post("/autorag/search", query="Saltmarch", **{name: None})["results"]
    shard = api.post("/autorag/search", query="Saltmarch")["results"][0]
    assert api.post("/autorag/approve", shardIds=[shard["id"]], stagingKeys=None)["success"]


def test_no_two_schemas_share_a_name():
    """The OpenAPI document keys them by name, so one would be described as the other."""

    def below(schema):
        return {schema}.union(*map(below, schema.__subclasses__()))

    described = whole_api.get_openapi_schema()["components"]["schemas"]
    names = Counter(schema.__name__ for schema in below(Schema))

    assert [name for name in described if names[name] > 1] == []
