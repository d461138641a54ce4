from django.urls import reverse


def test_every_step_can_be_skipped_and_resumed(api, gm_client, campaign, write):
    write(1, "We sailed.", "play", told=False)
    resume = reverse("ending", args=[campaign.pk, 1])
    assert gm_client.post(reverse("end-session", args=[campaign.pk, 1])).url == resume

    for step in ("wrap-up", "triage", "reveals", "recap"):
        assert gm_client.get(resume).url == f"{resume}{step}/"
        assert "Finish up" in gm_client.get(reverse("session", args=[campaign.pk, 1])).text
        assert gm_client.get(f"{resume}{step}/").status_code == 200
        gm_client.post(f"{resume}{step}/", {"skip": "", "text": "Not wanted."})

    assert "Finish up" not in gm_client.get(reverse("prep", args=[campaign.pk])).text
    assert api.get("/sources")["total"] == 1
    assert api.get("/sessions/1/recap")["text"] == ""


def test_a_wrap_up_that_changed_elsewhere_is_not_written_over(gm_client, campaign, write):
    theirs = write(1, "We sailed.")
    url = reverse("ending-step", args=[campaign.pk, 1, "wrap-up"])

    page = gm_client.post(url, {"text": "We rowed.", "based_on": 0}).text

    theirs.refresh_from_db()
    assert theirs.text == "We sailed."
    assert "changed elsewhere" in page
    assert "We rowed." in page
