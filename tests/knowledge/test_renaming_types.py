"""What the GM worded stays, and what was only made from the name follows it."""

import pytest
from django.urls import reverse

from knowledge.relationship_types import TypeBook, create_type

FIELDS = ("name", "label", "inverse_name", "inverse_label", "symmetric")
WORDED = {"label": "is the mentor of", "inverse_name": "pupil_of", "inverse_label": "learns from"}


@pytest.mark.parametrize("by_form", [True, False])
@pytest.mark.parametrize(
    ("details", "after"),
    [
        ({}, ("teaches", "inverse_of_teaches", "← teaches")),
        (WORDED, tuple(WORDED.values())),
        ({"label": "guides"}, ("guides", "inverse_of_teaches", "← guides")),
        ({"inverse_name": "pupil_of"}, ("teaches", "pupil_of", "pupil of")),
        ({"symmetric": True}, ("teaches", "teaches", "teaches")),
        ({"symmetric": True, "label": "spars with"}, ("spars with", "teaches", "spars with")),
    ],
)
def test_a_rename_keeps_what_the_gm_worded(api, gm_client, campaign, details, after, by_form):
    type_ = create_type(campaign, name="mentors", **details)

    if by_form:
        form = {field: getattr(type_, field) for field in FIELDS} | {"name": "teaches"}
        gm_client.post(reverse("type-edit", args=[campaign.pk, type_.pk]), form)
    else:
        api.patch(f"/relationship-types/{type_.pk}", name="teaches")

    now = api.get(f"/relationship-types/{type_.pk}")
    assert (now["name"], now["label"], now["inverseName"], now["inverseLabel"]) == (
        "teaches",
        *after,
    )


def test_the_type_that_is_its_inverse_follows(api, campaign):
    api.patch(f"/relationship-types/{TypeBook(campaign).resolve('employs')[0].pk}", name="hires")

    twin, _ = TypeBook(campaign).resolve("works_for")
    assert (twin.name, twin.inverse_name, twin.inverse_label) == ("works_for", "hires", "hires")


def test_what_was_suggested_under_the_old_names_follows(api, campaign):
    type_ = create_type(campaign, name="mentors", inverse_name="pupil_of")
    api.post("/suggestions", kind="relationship", source="Ada", type="mentors", target="Bram")

    api.patch(f"/relationship-types/{type_.pk}", name="teaches", inverseName="studies_under")
    api.post("/suggestions", kind="relationship", source="Tam", type="pupil_of", target="Ada")

    types, ties = (group["suggestions"] for group in api.get("/triage")["groups"][:2])
    assert (types, [it["text"] for it in ties]) == ([], ["Ada teaches Bram.", "Ada teaches Tam."])
