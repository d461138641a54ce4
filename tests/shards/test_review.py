import json
import threading

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from shards.evidence import add_evidence
from shards.models import Decision, Status
from shards.review import approve_shards, reject_shards, restage_shards, undo_decisions
from shards.staging import access_shard
from tests.api import Api
from tests.making import finish_jobs, found_texts, make_shard

BOOK = (
    "# Harbour\n\n"
    + "The drowned bell rings at dusk. " * 9
    + "\n\n# Marsh\n\n"
    + "Herons guard the causeway. " * 9
)


def status_of(shard):
    return access_shard(shard.campaign, shard.pk).status


def mirrored(path):
    with default_storage.open(path) as file:
        return json.load(file)


def test_an_approved_shard_is_found_by_the_very_next_request(api):
    api.upload("book.md", BOOK)
    harbour, _ = api.get("/autorag/staged")["shards"]
    assert api.search("drowned bell") == []

    assert api.post("/autorag/approve", shardIds=[harbour["id"]])["approvedCount"] == 1

    assert [result["id"] for result in api.search("drowned bell")] == [harbour["id"]]
    assert api.search("herons") == []


def test_deciding_twice_records_one_decision(campaign, gm):
    shard = make_shard(campaign, status=Status.STAGING)

    approve_shards(campaign, [shard.pk], gm=gm)
    approve_shards(campaign, [shard.pk], gm=gm)
    reject_shards(campaign, [shard.pk], gm=gm, reason="From another tab")

    assert list(Decision.unfiltered.values_list("outcome", "user")) == [("approved", gm.pk)]


def test_two_tabs_at_once_decide_each_shard_once(transactional_db, campaign, gm):
    ids = [make_shard(campaign, f"Passage {n}", status=Status.STAGING).pk for n in range(20)]
    counts, start = [], threading.Barrier(2)

    def decide(action, ids, **options):
        start.wait()
        counts.append(action(campaign, ids, gm=gm, **options).count)
        connection.close()

    tabs = [
        threading.Thread(target=decide, args=[approve_shards, ids]),
        threading.Thread(target=decide, args=[reject_shards, ids[::-1]], kwargs={"reason": "No"}),
    ]
    [tab.start() for tab in tabs]
    [tab.join() for tab in tabs]

    assert sorted(counts) == [0, 20]
    assert Decision.unfiltered.count() == 20


@pytest.mark.parametrize("body", [{}, {"reason": "  "}])
def test_a_rejection_needs_a_reason(api, campaign, body):
    shard = make_shard(campaign, status=Status.STAGING)

    assert "reason" in api.post("/autorag/reject", 400, shardIds=[str(shard.pk)], **body)["error"]
    assert status_of(shard) == Status.STAGING


def test_the_mirror_follows_a_shard_through_its_statuses(api, campaign):
    resource = api.upload("book.md", BOOK)
    harbour, marsh = api.get("/autorag/staged", resourceId=resource["id"])["shards"]
    folder = f"campaigns/{campaign.pk}/{resource['id']}"
    assert harbour["metadata"]["path"] == f"{folder}/staging/{harbour['id']}.json"
    assert mirrored(harbour["metadata"]["path"]) == harbour

    api.post("/autorag/approve", stagingKeys=[harbour["metadata"]["path"]])
    api.post("/autorag/reject", resourceId=resource["id"], reason="No marsh in my game")
    finish_jobs(campaign)

    assert default_storage.listdir(f"{folder}/staging")[1] == []
    assert mirrored(f"{folder}/approved/{harbour['id']}.json")["text"] == harbour["text"]
    wrapper = mirrored(f"{folder}/rejected/{marsh['id']}.json")
    assert wrapper.keys() == {"rejectedAt", "reason", "payload"}
    assert (wrapper["reason"], wrapper["payload"]["text"]) == ("No marsh in my game", marsh["text"])
    title = mirrored(f"campaigns/{campaign.pk}/context/approved/{campaign.pk}-title.json")
    assert title["text"] == "Saltmarch"

    api.delete(f"/resources/{resource['id']}")
    finish_jobs(campaign)
    assert default_storage.listdir(f"{folder}/approved")[1] == []


def test_a_rejection_outlives_its_resource_until_it_is_undone(api):
    first = api.upload("book.md", BOOK)
    api.post("/autorag/reject", resourceId=first["id"], reason="Wrong book")
    api.delete(f"/resources/{first['id']}")

    again = api.upload("copy.md", BOOK.replace(". ", ".  "), approve="true")
    assert api.get("/autorag/staged")["total"] == 0
    assert api.search("drowned bell") == []

    assert api.post("/autorag/restage", resourceId=again["id"])["restagedCount"] == 2
    api.upload("third.md", BOOK)
    assert api.get("/autorag/staged")["total"] == 4


def test_undo_leaves_alone_what_was_decided_again_since(campaign, gm):
    one, two = (make_shard(campaign, text, status=Status.STAGING) for text in ("One", "Two"))
    first = approve_shards(campaign, [one.pk, two.pk], gm=gm)
    restage_shards(campaign, [two.pk], gm=gm)
    reject_shards(campaign, [two.pk], gm=gm, reason="On second thought")

    undo_decisions(campaign, first.batch, gm=gm)

    assert (status_of(one), status_of(two)) == (Status.STAGING, Status.REJECTED)


def test_restaging_previews_and_takes_what_rests_on_a_passage_alone(api, campaign):
    passage, other = make_shard(campaign, "Tam rows."), make_shard(campaign, "Tam rows well.")
    alone, backed = make_shard(campaign, "Ferryman"), make_shard(campaign, "Rower")
    for fact, support in [(alone, passage), (backed, passage), (backed, other)]:
        add_evidence(campaign, fact.pk, support.pk, "Tam rows")

    preview = api.post("/autorag/restage", shardIds=[str(passage.pk)], preview=True)
    assert [shard["text"] for shard in preview["dependents"]] == ["Ferryman"]
    assert status_of(passage) == Status.APPROVED

    assert api.post("/autorag/restage", shardIds=[str(passage.pk)])["restagedCount"] == 1
    assert (status_of(alone), status_of(backed)) == (Status.STAGING, Status.APPROVED)


def test_an_edit_keeps_the_id_and_changes_what_search_finds(api, campaign):
    shard = make_shard(campaign, "The smuggler is Orsolya.")

    edited = api.patch(f"/shards/{shard.pk}", text="The smuggler is Quillon.", entityType="clue")

    assert (edited["id"], edited["metadata"]["entityType"]) == (str(shard.pk), "clue")
    assert found_texts(campaign, "Quillon") == ["The smuggler is Quillon."]
    assert found_texts(campaign, "Orsolya") == []


def test_a_player_cannot_review(campaign, player):
    shard, api = make_shard(campaign, status=Status.STAGING), Api(player, campaign)

    api.get("/autorag/staged", 403)
    api.post("/autorag/approve", 403, shardIds=[str(shard.pk)])
    api.get(f"/shards/{shard.pk}", 404)


def test_too_many_ids_are_refused_with_the_limit(api):
    refusal = api.post("/autorag/approve", 413, shardIds=["1"] * 10_001)

    assert "10,000" in refusal["error"]
