import pytest

from campaigns.viewpoints import gm_viewpoint
from knowledge.directory import directory_of
from knowledge.entities import current_fact
from knowledge.relationship_types import TypeBook
from knowledge.relationships import relate
from tests.making import found_texts, make_entity

ADMIN = "/admin/knowledge"


@pytest.mark.parametrize("model", ["entity", "fact", "relationshiptype"])
def test_lists_can_be_searched(campaign, admin_client, model):
    make_entity(campaign, "Ada Owns")
    assert admin_client.get(f"{ADMIN}/{model}/?q=owns").context["cl"].result_count == 1


def test_an_entity_is_added_renamed_and_deleted_through_the_actions(campaign, admin_client):
    admin_client.post(
        f"{ADMIN}/entity/add/", {"campaign": campaign.pk, "name": "Ada", "kind": "item"}
    )
    [ada] = directory_of(gm_viewpoint(campaign))
    assert 'value="Ada"' in admin_client.get(f"{ADMIN}/entity/{ada.id}/change/").text

    admin_client.post(f"{ADMIN}/entity/{ada.id}/change/", {"name": "Adelaide", "kind": "item"})
    assert found_texts(campaign, "Adelaide") == ["Adelaide", "Ada"]

    admin_client.post(f"{ADMIN}/entity/{ada.id}/delete/", {"post": "yes"})
    assert found_texts(campaign, "Adelaide") == []


def test_a_corrected_fact_is_reindexed(campaign, admin_client):
    fact = current_fact(
        campaign, make_entity(campaign, "Ada", description="Rows.").pk, "description"
    )

    admin_client.post(f"{ADMIN}/fact/{fact.pk}/change/", {"value": "Sails."})

    assert (found_texts(campaign, "rows"), found_texts(campaign, "sails")) == ([], ["Sails."])


def test_a_type_is_renamed_in_search_and_not_deleted_while_in_use(campaign, admin_client):
    relate(campaign, make_entity(campaign, "Ada").pk, "owns", make_entity(campaign, "Oar").pk)
    path = f"{ADMIN}/relationshiptype/{TypeBook(campaign).resolve('owns')[0].pk}"
    labels = {"label": "holds", "inverse_label": "is held by"}

    admin_client.post(f"{path}/change/", {"name": "holds", "inverse_name": "held_by", **labels})
    refused = admin_client.post(f"{path}/delete/", {"post": "yes"}, follow=True)

    assert "holds is used by 1" in str([*refused.context["messages"]][-1])
    assert found_texts(campaign, "holds") == ["Ada holds Oar."]
