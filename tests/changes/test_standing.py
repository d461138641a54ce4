import pytest

from tests.making import found_texts, make_shard

# A plan is terse, so by words alone it beats the account of what came of it.
STORIES = [
    (
        "Who burns the tavern?",
        "Smugglers burn the tavern.",
        "In the end it was Grett who burned the tavern, to hide his debts from the guild.",
    ),
    (
        "duke ambush",
        "Ambush the duke at the ford. The ambush kills the duke.",
        "The party warned the duke in time, and he rode around the ambush without a scratch.",
    ),
    (
        "Where is the crown hidden?",
        "The crown is hidden in the well.",
        "Mara got there first, and the crown is now hidden under the floor of her own cart.",
    ),
]


@pytest.fixture(autouse=True, params=[True, False], ids=["with vectors", "by words"])
def stories(request, campaign, settings, tmp_path):
    if request.param:
        request.getfixturevalue("embedding_model")
    else:
        settings.CANONKEEP_EMBEDDING_MODEL = str(tmp_path)
    for _, plan, account in STORIES:
        make_shard(campaign, plan, standing="planned")
        make_shard(campaign, account, standing="happened")


def test_what_happened_outranks_what_was_planned(api, campaign):
    for query, plan, account in STORIES:
        assert found_texts(campaign, query)[:2] == [account, plan]
        assert api.post("/autorag/ai-search", query=query)["answer"].startswith(f"“{account}”")


def test_a_plan_still_leads_where_it_has_more_of_the_query(api, campaign):
    query, plan = "ambush at the ford", STORIES[1][1]

    assert found_texts(campaign, query)[0] == plan
    assert api.post("/autorag/ai-search", query=query)["answer"].startswith("Planned: “Ambush")
