"""A list of conflicts is settled from top to bottom, with the ids that it was shown with."""

import pytest

from campaigns.viewpoints import gm_viewpoint
from knowledge.changes.changing import set_status
from tests.conflicts.test_review import canon_texts, conflicts, settle
from tests.making import make_entity, make_source


@pytest.mark.parametrize("second", ["reject", "keep", "replace"])
def test_a_conflict_outlives_the_rewriting_of_its_passage(api, campaign, gm, aldric, second):
    set_status(campaign, make_entity(campaign, "Berta").pk, "dead", user=gm, session=3)
    text = "Aldric greets the party. Rain falls. Berta opens the gate."
    make_source(campaign, text, kind="session_wrap_up", session=5)
    one, other = conflicts(api)

    settle(api, one, "reject")
    settle(api, other, second)

    assert conflicts(api) == []
    assert any("Rain falls." in text for text in canon_texts(gm_viewpoint(campaign)))
    settle(api, one, "reject", 409)


def test_the_sides_stay_as_shown_when_the_older_passage_was_rewritten(api, campaign):
    for name in ("Odo", "Marta", "Berta", "Tam"):
        make_entity(campaign, name)
    for name in ("Bell", "Lantern"):
        make_entity(campaign, f"Silver {name}", "item")
    make_source(campaign, "Odo has the Silver Bell. Berta has the Silver Lantern.")
    make_source(campaign, "Marta has the Silver Bell.")
    make_source(campaign, "Tam has the Silver Lantern.")
    one, other = conflicts(api)

    settle(api, one, "replace")
    settle(api, other, "replace")

    now = " ".join(canon_texts(gm_viewpoint(campaign)))
    assert "Marta has" in now and "Tam has" in now
    assert "Odo has" not in now and "Berta has" not in now


@pytest.mark.parametrize("dated", [False, True])
@pytest.mark.parametrize("choice", ["replace", "reject"])
def test_settling_one_conflict_leaves_the_sides_of_the_others(api, campaign, choice, dated):
    for name in ("Odo", "Marta", "Berta", "Tam", "Pim", "Ysolde"):
        make_entity(campaign, name)
    for name in ("Bell", "Lantern", "Key"):
        make_entity(campaign, f"Silver {name}", "item")
    texts = [
        "Odo has the Silver Bell. Berta has the Silver Lantern.",
        "Tam has the Silver Lantern.",
        "Marta has the Silver Bell. Pim has the Silver Key.",
        "Ysolde has the Silver Key.",
    ]
    for number, text in enumerate(texts, 1):
        when = {"kind": "session_wrap_up", "session": number} if dated else {}
        make_source(campaign, text, **when)

    def sides():
        return {(it["old"]["sentence"], it["new"]["sentence"]) for it in conflicts(api)}

    before = sides()
    settle(api, next(it for it in conflicts(api) if "Bell" in it["new"]["sentence"]), choice)

    assert sides() == {pair for pair in before if "Bell" not in pair[0]}
    assert len(sides()) == 2
