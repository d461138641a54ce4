"""The sheet of a campaign that has just been moved in: no party, no setup, nothing revealed."""

import pytest
from django.urls import reverse

from assistant.prep.sheet import prep_sheet
from campaigns.viewpoints import party_of
from tests.making import make_entity
from tests.transfer.imports.campaign_state import import_with


def candidates(campaign):
    return [(known.name, ticked) for known, ticked in prep_sheet(campaign).party_candidates]


def test_the_party_is_marked_from_the_sheet(gm_client, gm, campaign, write):
    notes = {"Characters/Wren.md": "---\ntags: [saga/pc]\n---\nWren is a foundling."}
    import_with(campaign, gm, notes | {"Characters/Odo.md": "Odo rows."}, approve=True)
    write(1, "Wren paid Odo for the crossing.")
    assert candidates(campaign) == [("Wren", True), ("Odo", False)]
    wren = prep_sheet(campaign).party_candidates[0][0]

    gm_client.post(reverse("mark-party", args=[campaign.pk]), {"character": wren.id})

    assert (party_of(campaign), candidates(campaign)) == ([wren.id], [])
    assert [figure.entity.name for figure in prep_sheet(campaign).figures] == ["Odo"]


@pytest.mark.parametrize(("others", "status"), [(None, 400), (["nobody"], 404), (["0"], 404)])
def test_a_bad_choice_marks_no_one(gm_client, campaign, others, status):
    chosen = [make_entity(campaign, "Wren").pk, *others] if others else []

    response = gm_client.post(reverse("mark-party", args=[campaign.pk]), {"character": chosen})

    assert (response.status_code, party_of(campaign)) == (status, [])


def test_with_no_setup_last_times_strangers_are_listed(campaign, write):
    write(1, "Meet [[Fala Reed]].", "setup")
    write(1, "The party bought soap from Fala at the corner shop.")

    ((name, line),) = prep_sheet(campaign).strangers

    assert name == "Fala Reed" and "soap" in line.text


@pytest.mark.parametrize("told", [False, True])
def test_a_recap_is_offered_only_once_there_is_something_to_tell(gm_client, campaign, write, told):
    write(1, "The party bought soap at the corner shop.", told=told)

    page = gm_client.get(reverse("prep", args=[campaign.pk])).text

    assert (reverse("recap", args=[campaign.pk, 1]) in page) == told
    assert (reverse("ending-step", args=[campaign.pk, 1, "reveals"]) in page) != told
