"""Only the same words are dropped unasked. What is alike is shown beside its neighbour."""

import pytest
from django.urls import reverse

from assistant.mcp.proposals import propose_statement
from campaigns.access import access_campaign
from campaigns.viewpoints import gm_viewpoint
from enrichment.repeats import likeness
from knowledge.changes.changing import change_shard
from knowledge.models import Fact
from shards.models import Shard
from tests.making import make_entity, make_shard

ALIKE = [
    ("Ser Hale's brother is dead.", "Ser Hale is dead."),
    ("The party plans to burn the granary.", "The party burned the granary."),
    ("The ferry costs 3 gold.", "The ferry costs 5 gold."),
    ("The mayor is the villain.", "The mayor is not the villain."),
    ("Nobody believes that the abbot can fly.", "The abbot can fly."),
    ("In my world, magic is forbidden.", "In this setting magic is forbidden."),
]
HORSE, MAP = (
    f"Ilse stole a {it} from the old stable at the north gate." for it in ("horse", "map")
)


@pytest.fixture(params=["chat", "mcp"])
def propose(request, api, gm, campaign):
    """Returns what that staged."""

    def propose(text):
        before = api.get("/autorag/staged")["shards"]
        if request.param == "chat":
            api.post("/chat", message=f"Remember this: {text}")
        else:
            propose_statement(access_campaign(gm, campaign.pk), "", text)
        return [it for it in api.get("/autorag/staged")["shards"] if it not in before]

    return propose


def canon(campaign):
    shards = Shard.objects.canon(gm_viewpoint(campaign)).exclude(source__kind="about")
    return sorted(shard.text for shard in shards)


def test_a_statement_like_canon_is_staged_beside_it(api, campaign, propose):
    for old, new in ALIKE:
        make_shard(campaign, f"It rains. {old}")

        (shard,) = propose(new)

        assert shard["metadata"]["flags"] == ["alike"]
        assert api.get(f"/shards/{shard['id']}/neighbour")["neighbour"]["text"] == old


def test_the_same_words_are_not_staged_while_canon_still_says_them(campaign, gm, propose):
    old = make_shard(campaign, "It rains. The **mayor**, Odo, is the villain.")
    assert propose("the mayor Odo is the villain!") == []

    change_shard(campaign, old.pk, "It rains. The abbot did it.", user=gm)
    assert len(propose("The mayor Odo is the villain")) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ser Hale is dead.", "Ser Hale is tall."),
        ("Ilse is dead.", "Odo is dead."),
        ("The ferry costs 3 gold.", "The abbot hoards gold in the crypt."),
    ],
)
def test_the_same_person_or_one_shared_word_is_not_alike(one, other):
    assert not likeness(one, other)


def test_replacing_takes_only_the_old_sentence_and_can_be_undone(api, campaign, propose):
    make_shard(campaign, "It rains. The ferry costs 3 gold.")
    (shard,) = propose("The ferry costs 5 gold.")
    path = f"/shards/{shard['id']}/neighbour/replace"
    api.post(path, 409, neighbourId=shard["id"])

    change = api.post(path)

    assert canon(campaign) == ["It rains.", "The ferry costs 5 gold."]
    api.post(path, 409)
    api.post(f"/changes/{change['changeId']}/undo")
    assert "It rains. The ferry costs 3 gold." in canon(campaign)


def test_a_statement_replaces_one_that_still_waits(api, campaign, propose):
    propose("The ferry costs 3 gold.")
    (shard,) = propose("The ferry costs 5 gold.")

    api.post(f"/shards/{shard['id']}/neighbour/replace")

    assert (canon(campaign), api.get("/autorag/staged")["total"]) == ([shard["text"]], 0)


def test_the_review_card_shows_the_neighbour_and_replaces_it(campaign, gm_client, propose):
    old = make_shard(campaign, "The ferry costs 3 gold.")
    (shard,) = propose("The ferry costs 5 gold.")
    url = f"/campaigns/{campaign.pk}/neighbours/{shard['id']}/"

    assert url in gm_client.get(reverse("overlay")).content.decode()
    assert old.text in gm_client.get(url).content.decode()
    gm_client.post(f"{url}replace/", {"neighbour": old.pk})
    assert canon(campaign) == [shard["text"]]


@pytest.mark.parametrize(
    ("decision", "status"), [(None, "staging"), ("accept", "approved"), ("dismiss", "rejected")]
)
def test_one_theft_does_not_hide_another(api, campaign, write, waiting, decision, status):
    make_entity(campaign, "Ilse")
    write(HORSE, session=1)
    if decision:
        api.post(f"/suggestions/{waiting('log_entry')[0]['id']}/{decision}")

    write(MAP, kind="session_play", session=1)

    (card,) = [it for it in waiting("log_entry") if it["text"] == MAP]
    assert (card["neighbour"]["text"], card["neighbour"]["status"]) == (HORSE, status)


@pytest.mark.parametrize("kind", ["log_entry", "description"])
@pytest.mark.parametrize("choice", ["replace", "keep"])
def test_a_suggestion_replaces_its_neighbour_or_joins_it(
    api, campaign, write, waiting, kind, choice
):
    make_entity(campaign, "Ilse")
    old, new = (
        (HORSE, MAP)
        if kind == "log_entry"
        else ("Ilse fears deep water.", "Ilse fears deep caves.")
    )
    write(old, session=1)
    api.post(f"/suggestions/{waiting(kind)[0]['id']}/accept")
    write(new, session=2)

    def says():
        facts = Fact.objects.canon(gm_viewpoint(campaign)).filter(kind=kind)
        return " ".join(fact.value for fact in facts.order_by("pk"))

    decided = api.post(f"/suggestions/{waiting(kind)[0]['id']}/accept", choice=choice)
    assert says() == (new if choice == "replace" else f"{old} {new}")
    api.post("/triage/undo", batch=decided["batch"])
    assert says() == old


def test_a_suggestion_replaces_one_that_still_waits(api, campaign, gm_client, waiting):
    first, second = (
        api.post("/suggestions", kind="log_entry", entity="Ilse", text=it) for it in (HORSE, MAP)
    )
    triage = f"/campaigns/{campaign.pk}/triage/"
    assert gm_client.get(triage).content.decode().count("Replace the old") == 1

    choice = {"ids": second["id"], "choice": "replace", "neighbour": first["id"]}
    gm_client.post(f"{triage}decide/", {"outcome": "accept", **choice})

    assert waiting("log_entry") == []
    assert MAP in canon(campaign) and HORSE not in canon(campaign)
