import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from shards.models import Status
from tests.making import make_shard

HOSTILE = '<img src=x onerror="alert(1)">'


def book(chapters):
    return "".join(
        f"# Room {n}\n\n{f'A bell hangs in room {n}. ' * 10}\n\n" for n in range(chapters)
    )


def pages(api, resource):
    base, shard = f"/campaigns/{api.campaign.pk}", api.search("bell")[0]["id"]
    tails = ["library/", f"library/{resource['id']}/", f"shards/{shard}/", "search/?q=bell"]
    return [
        "/",
        "/review/",
        "/review/pulse/",
        *(f"{base}/{tail}" for tail in [*tails, "activity/"]),
    ]


def half_approved(api, name, text):
    resource = api.upload(name, text)
    staged = api.get("/autorag/staged", resourceId=resource["id"])["shards"]
    api.post("/autorag/approve", shardIds=[shard["id"] for shard in staged[::2]])
    return resource


def test_pages_make_no_more_queries_with_more_shards(api, gm_client):
    def counts(resource):
        found = []
        for url in pages(api, resource):
            gm_client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert gm_client.get(url).status_code == 200
            found.append(len(queries))
        return found

    assert counts(half_approved(api, "a.md", book(6))) == counts(
        half_approved(api, "b.md", book(40))
    )


def test_markup_in_a_file_or_its_name_shows_as_text(api, gm_client):
    resource = half_approved(api, f"{HOSTILE}.md", book(4).replace("Room", HOSTILE) + HOSTILE)

    for url in pages(api, resource):
        response = gm_client.get(url)
        assert "<img src=x" not in response.text, url
        assert "default-src 'self'" in response["Content-Security-Policy"]


@pytest.mark.parametrize(("scope", "left"), [("clean", ["Garbled", "Late"]), ("all", ["Late"])])
def test_bulk_approval_takes_only_what_the_panel_counted(api, gm_client, campaign, scope, left):
    make_shard(campaign, "Clean", status=Status.STAGING)
    last = make_shard(campaign, "Garbled", status=Status.STAGING, flags=["garbled"])
    make_shard(campaign, "Late", status=Status.STAGING)

    choice = {
        "outcome": "approved",
        "scope": scope,
        "group": f"{campaign.pk}-0",
        "through": last.pk,
    }
    gm_client.post(f"/campaigns/{campaign.pk}/review/decide/", choice)

    assert [shard["text"] for shard in api.get("/autorag/staged")["shards"]] == left


def test_the_library_gives_rates_by_type_and_by_reason(api, gm_client, campaign):
    resource = half_approved(api, "a.md", book(4))
    api.post("/autorag/reject", resourceId=resource["id"], reason="Too many bells")

    rates = gm_client.get(f"/campaigns/{campaign.pk}/library/").context["rates"]

    assert [(name, t.approved, t.rejected) for name, t in rates.by_format] == [("MARKDOWN", 2, 2)]
    assert rates.by_reason == [("Too many bells", 2)]
