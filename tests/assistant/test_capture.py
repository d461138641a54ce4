"""From a message to a staged shard, through the chat route."""

import pytest
from django.core.files.storage import default_storage

from campaigns.models import Job, Notification
from enrichment.language.pipelines import fetch_reading_models
from shards.models import Status
from tests.api import Api
from tests.assistant.test_capture_rules import IDEAS, MANOR
from tests.making import finish_jobs, make_shard
from tests.scripted_model import FAULTS, Say

EXAMPLES = [
    ("I'm planning a horror campaign with themes of gloom and dread", "theme_preference"),
    ("I want a horror campaign with gloom, dread, and strong female leads", "theme_preference"),
    ("In my world, magic is forbidden by the church", "world_building"),
    ("In my games, critical hits do maximum damage", "house_rule"),
    ("Remember that the villain is secretly the mayor", "plot_decision"),
]
MAGIC = "In my world, magic is forbidden by the church"


def say(api, message, **body):
    return api.post("/chat", message=message, **body)


def capturing(content, confidence=0.9, kind="world_building", tool="captureConversationalContext"):
    found = {"title": "Found", "content": content, "contextType": kind, "confidence": confidence}
    return Say(tools=[(tool, found)])


def staged(api):
    return [shard["text"] for shard in api.get("/autorag/staged")["shards"]]


@pytest.mark.parametrize(("message", "kind"), EXAMPLES)
def test_each_kind_is_captured_with_no_model(api, message, kind):
    [shard] = say(api, message)["captured"]

    assert (shard["status"], shard["metadata"]["contextType"]) == ("staging", kind)
    assert shard["metadata"]["confidence"] >= 0.9


@pytest.mark.parametrize(("message", "kind"), EXAMPLES)
def test_each_kind_is_captured_once_with_a_model(api, scripted_model, message, kind):
    scripted_model.reply(capturing(f"Settled: {message}", 0.95, kind), "Good choice.")

    [shard] = say(api, message)["captured"]

    assert shard["metadata"]["contextType"] == kind
    assert len(staged(api)) == 1


def test_a_capture_is_announced_and_unknown_until_approved(api, campaign, gm_client):
    answer = say(api, MAGIC)
    finish_jobs(campaign)

    [shard] = answer["captured"]
    assert shard["title"] in answer["reply"]
    assert shard["metadata"]["sourceName"] == f"Conversation: {shard['title']}"
    assert "/conversation/staging/" in shard["metadata"]["path"]
    assert default_storage.exists(shard["metadata"]["path"])
    assert MAGIC in gm_client.get(Notification.objects.of(campaign).get().url).content.decode()
    assert say(api, "Who forbids magic?")["citations"] == api.search("magic church") == []

    api.post("/autorag/approve", shardIds=[shard["id"]])
    recalled = say(api, "Who forbids magic?")
    assert recalled["citations"] == [{"shardId": shard["id"], "quote": MAGIC}]
    assert "already canon" in say(api, "Remember that")["reply"]
    assert staged(api) == []


def test_a_chosen_idea_is_captured_whole_and_the_others_are_not(api, scripted_model):
    scripted_model.reply(capturing("A caravan vanishes on the Salt Road."), IDEAS)
    assert say(api, "Give me three plot ideas")["captured"] == []

    scripted_model.reply(capturing("Plot: the gothic haunting of Ravencrest Manor"), "Spooky.")
    [shard] = say(api, "Let's go with idea #3 about the haunted manor")["captured"]

    assert (shard["text"], shard["metadata"]["confidence"]) == (MANOR, 0.95)
    assert shard["metadata"]["standing"] == "planned"


def test_the_model_may_capture_an_idea_adopted_in_other_words(api, scripted_model):
    scripted_model.reply(IDEAS, capturing("A bell rings by itself.", 0.85), "Good.")
    say(api, "Any ideas?")

    assert len(say(api, "I love the bell thing")["captured"]) == 1


def test_an_order_to_remember_is_obeyed_whatever_the_model_does(api, scripted_model):
    for number, (name, fault) in enumerate(FAULTS.items()):
        scripted_model.respond = fault

        answer = say(api, f"Don't forget that door {number} is trapped")

        assert [it["metadata"]["confidence"] for it in answer["captured"]] == [0.95], name
        assert answer["notice"] in answer["reply"], name


def test_a_phrase_alone_saves_the_gms_previous_statement(api):
    assert "nothing to save" in say(api, "Remember that")["reply"]
    assert say(api, "he hates cheese, for some reason")["captured"] == []

    assert say(api, "Save this for later")["captured"][0]["text"].startswith("he hates cheese")


def test_a_phrase_alone_saves_what_was_invented_but_not_what_was_recalled(api, scripted_model):
    make_shard(api.campaign, "Grett runs the tavern.")
    scripted_model.reply('Grett has it [1: "Grett runs the tavern"]. Her cook is Pim.', "Fine.")
    say(api, "Give me a cook for the tavern")

    assert [it["text"] for it in say(api, "Add this to the campaign")["captured"]] == [
        "Her cook is Pim."
    ]


def test_an_inference_is_flagged_until_the_gm_asks_for_it(api):
    [inferred] = say(api, "The village of Eddle floats on rafts.")["captured"]
    [confirmed] = say(api, "Remember that")["captured"]

    assert inferred["metadata"]["flags"] == ["low_confidence"]
    assert confirmed["id"] == inferred["id"]
    assert (confirmed["metadata"]["confidence"], confirmed["metadata"]["flags"]) == (0.95, [])


@pytest.mark.parametrize(("confidence", "flags"), [(0.69, None), (0.7, 1), (0.84, 1), (0.85, 0)])
def test_the_models_confidence_drops_or_flags(api, scripted_model, confidence, flags):
    scripted_model.reply(capturing("Magic is forbidden by the church.", confidence), "Noted.")

    captured = say(api, MAGIC)["captured"]

    assert [len(it["metadata"]["flags"]) for it in captured] == ([] if flags is None else [flags])


@pytest.mark.parametrize("tool", ["captureConversationalContext", "saveContextExplicitly"])
@pytest.mark.parametrize(
    "message",
    ["Do you remember that inn?", "I don't remember that inn", "Maybe the inn burns", "Thanks!"],
)
def test_the_model_cannot_capture_what_the_gm_did_not_decide(api, scripted_model, message, tool):
    scripted_model.reply(capturing("The inn burns.", 1, tool=tool), "Hm.")

    assert say(api, message)["captured"] == []


def test_the_model_may_save_on_a_request_in_other_words(api, scripted_model):
    scripted_model.reply(capturing("The cook is Pim.", tool="saveContextExplicitly"), "Done.")

    [shard] = say(api, "Could you jot down that the cook is Pim?")["captured"]

    assert shard["metadata"]["confidence"] == 0.95


@pytest.mark.parametrize("decision", [None, "approve", "reject"])
def test_nothing_is_captured_twice(api, decision):
    [shard] = say(api, MAGIC + ".")["captured"]
    if decision:
        api.post(f"/autorag/{decision}", shardIds=[shard["id"]], reason="Wrong")

    again = say(api, "in my world magic is  forbidden by the Church!", newConversation=True)

    assert again["captured"] == []
    assert "already" in again["reply"] or "rejected" in again["reply"]


@pytest.mark.parametrize(("status", "captures"), [(Status.STAGING, 0), (Status.REJECTED, 1)])
def test_one_sentence_of_a_passage_is_new_only_if_that_is_gone(api, campaign, status, captures):
    make_shard(campaign, "It rains. The villain is the mayor. He hums.", status)

    assert len(say(api, "Remember that the villain is the mayor")["captured"]) == captures


@pytest.mark.parametrize(
    ("new", "old"),
    [
        ("The mayor is not the villain", "The mayor is the villain"),
        ("The mayor is the villain", "The mayor is not the villain"),
        ("Odo killed Mara", "Mara killed Odo"),
        ("Flanking gives +2", "Flanking gives -2"),
        ("The road leads to Thornwick", "The road leads to Thornwood"),
        ("They attack before dawn", "They attack after dawn"),
    ],
)
def test_a_correction_is_no_repeat(api, campaign, new, old):
    make_shard(campaign, old)

    assert [it["text"] for it in say(api, f"Remember this: {new}")["captured"]] == [new]


def test_rules_stand_in_for_a_model_without_tools(api, scripted_model):
    scripted_model.refuses = {"tools": FAULTS["error as a list"]}
    scripted_model.reply("Lovely.")

    assert len(say(api, "The village of Eddle floats on rafts.")["captured"]) == 1


def test_only_a_gm_may_chat_and_only_within_limits(api, campaign, player):
    Api(player, campaign).post("/chat", 403, message="Remember that I am king")
    api.post("/chat", 400, message=" \n")
    api.post("/chat", 404, message="Hello", conversationId="999999")
    assert "20,000" in api.post("/chat", 413, message="x" * 20_001)["error"]


@pytest.mark.parametrize("content", ["", "example content", "The moon is made of glass."])
def test_a_garbled_tool_call_does_not_cost_a_decision(api, scripted_model, content):
    scripted_model.reply(capturing(content), "Noted.")

    assert [it["text"] for it in say(api, MAGIC)["captured"]] == [MAGIC]


@pytest.mark.parametrize(
    ("message", "captures"),
    [
        ("thanks, that is great", 0),
        ("Good morning!", 0),
        ("My dog ate a miniature", 0),
        ("Thanks, and Orla sleeps in a barrel", 1),
        ("My wife's wizard is the lost heir", 1),
    ],
)
def test_an_eager_model_cannot_capture_small_talk(api, scripted_model, message, captures):
    scripted_model.reply(capturing(message), "Noted.")

    assert len(say(api, message)["captured"]) == captures


@pytest.mark.parametrize(
    ("order", "text"),
    [
        ("idea 3", MANOR),
        ("I'll take idea 3. The heir is a girl.", f"{MANOR}\n\nThe heir is a girl."),
        ("The first one to enter dies", "The first one to enter dies"),
    ],
)
def test_an_order_that_may_name_an_idea_loses_no_words(api, scripted_model, order, text):
    scripted_model.reply(IDEAS, "Noted.")
    say(api, "Any ideas?")

    assert [it["text"] for it in say(api, f"Remember this: {order}")["captured"]] == [text]


def test_what_was_played_has_happened(api):
    [shard] = say(api, "Last night the party drowned the bell and fled by boat.")["captured"]

    assert shard["metadata"]["standing"] == "happened"


def test_before_the_models_arrive_orders_work_and_the_reply_says_so(api, campaign, no_models):
    assert "not on this machine yet" in say(api, "The village of Eddle floats on rafts.")["reply"]
    assert len(say(api, "Remember that")["captured"]) == 1
    assert Job.objects.filter(campaign=campaign, kind=fetch_reading_models.kind).count() == 1


def test_a_reminder_is_saved_as_a_whole_sentence(api):
    [shard] = say(api, "Don't forget to give Orla the key")["captured"]

    assert shard["text"] == "Give Orla the key"
