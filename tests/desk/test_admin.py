from campaigns.models import Campaign, Session
from campaigns.sources import written_sources
from tests.making import found_texts

ADMIN = "/admin/campaigns"


def test_canon_follows_what_the_admin_changes(admin_client):
    def send(path, **form):
        assert admin_client.get(f"{ADMIN}/{path}/").status_code == 200
        assert admin_client.post(f"{ADMIN}/{path}/", form).status_code == 302

    send("campaign/add", name="Saltmarch", description="A heron rules.", language="en")
    campaign = Campaign.objects.get()
    send(f"campaign/{campaign.pk}/change", name="Salt", description="A goose rules.", language="en")
    assert found_texts(campaign, "rules") == ["A goose rules."]

    send("session/add", campaign=campaign.pk, number=2, title="Fog")
    session = Session.objects.of(campaign).get(number=2, title="Fog")
    send("source/add", campaign=campaign.pk, kind="session_play", title="Log", text="Bell one.")
    source = written_sources(campaign).get(session=session)
    send(f"source/{source.pk}/change", title="Log", text="Bell two.", based_on=1)
    stale = {"title": "Log", "text": "Bell three.", "based_on": 1}
    assert "saved elsewhere" in admin_client.post(f"{ADMIN}/source/{source.pk}/change/", stale).text
    assert found_texts(campaign, "bell") == ["Bell two."]
    for model in ("campaign", "session", "source"):
        assert "Salt" in admin_client.get(f"{ADMIN}/{model}/").text

    send(f"source/{source.pk}/delete", post="yes")
    assert found_texts(campaign, "bell") == []
    send(f"session/{session.pk}/delete", post="yes")
    send(f"campaign/{campaign.pk}/delete", post="yes")
    assert not Campaign.objects.exists()


def test_admin_pages_get_the_accessibility_mends(admin_client):
    for path in ("/admin/", "/admin/auth/", f"{ADMIN}/campaign/", "/admin/auth/group/add/"):
        page = admin_client.get(path).text
        assert "admin_site/accessible.css" in page and "admin_site/accessible.js" in page
