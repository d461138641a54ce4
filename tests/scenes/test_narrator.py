import json

import pytest
from django.urls import reverse

from assistant.narrator.narrating import narrate_next_scene
from assistant.tools.for_model import SPENT
from campaigns.jobs.running import claim, execute
from campaigns.models import Job
from knowledge.scenes.cast import set_in_party
from knowledge.scenes.parts import SceneParts
from tests.making import finish_jobs, make_entity, make_shard, reveal
from tests.scenes.reading import known_to, shard_saying
from tests.scripted_model import FAULTS, Say

STORY = "Mara and Tobin hear the bell of Saint Orla."
RECORD = {
    "location": "The quay",
    "present": ["Mara", "Tobin", "Nobody"],
    "states": [{"character": "Mara", "visible": "Pale."}],
    "lorebook": [
        {"title": "Saint Orla", "kind": "location", "text": "A chapel."},
        {"title": "Mara", "text": "Someone."},
        {"title": "Unsaid", "text": "Made up."},
    ],
}


@pytest.fixture
def narrator(scripted_model):
    def respond(request):
        if "view" in request.fields:
            return {"view": f"I am {request.data['you']}.", "private_state": "Afraid."}
        return RECORD if request.fields else STORY

    scripted_model.respond = respond
    return scripted_model


def generate(api, prompt="Ring the bell."):
    api.post("/scenes/generate", prompt=prompt)
    finish_jobs(api.campaign)
    return api.get("/scenes")["scenes"][-1]


def run_next(kind):
    execute(claim(Job.objects.filter(kind=kind)))


def test_a_scene_is_narrated_and_its_parts_proposed(api, narrator, mara, tobin):
    scene = generate(api)

    assert (scene["narrative"], scene["status"], scene["location"]) == (STORY, "open", "The quay")
    assert scene["present"] == [mara, tobin]
    assert [entry["title"] for entry in scene["lorebook"]] == ["Saint Orla"]
    assert [view["text"] for view in scene["rewrites"]] == ["I am Mara.", "I am Tobin."]
    assert scene["states"][0] == {"character": mara, "visible": "Pale.", "private": "Afraid."}


def test_only_the_narration_holds_the_gms_secrets(api, campaign, narrator, mara, tobin):
    make_shard(campaign, "The bell is hush-gm.")
    for dataset, word in ((mara, "mara"), (tobin, "tobin"), ("main", "party")):
        reveal(campaign, [make_shard(campaign, f"The bell is hush-{word}.").pk], to=dataset)

    generate(api, "Ring the bell, hush-prompt.")

    words = ("gm", "prompt", "party", "mara", "tobin")
    held = [{w for w in words if f"hush-{w}" in request.prompt} for request in narrator.requests]
    assert held == [{"gm", "prompt", "party"}, set(), {"mara"}, {"tobin"}]
    assert narrator.requests[0].data["canon"][0]["secret"] is True


def test_a_secret_alias_in_the_narration_makes_no_one_present(api, campaign, narrator):
    make_entity(campaign, "Aldric", aliases=["The Masked Man"])
    narrator.reply("The Masked Man bows.", {"present": ["The Masked Man", "Aldric"]})

    assert generate(api)["present"] == []


def test_the_narrator_is_given_the_alias_that_the_party_knows(campaign, narrator):
    mayor = make_entity(campaign, "Aldric", aliases=["The Masked Man"])
    reveal(campaign, [shard_saying(campaign, "The Masked Man")])
    narrate_next_scene(campaign, "He bows.", SceneParts(present=[mayor.pk]))
    run_next("narrate")

    assert narrator.requests[0].data["present"] == ["The Masked Man"]


def test_each_tool_allows_ten_queries(api, narrator, mara, settings):
    settings.CANONKEEP_CONTEXT_TOKENS = 32_000
    seven = {"queries": [f"bell {n}" for n in range(7)]}
    narrator.reply(
        Say(tools=[("search_world", seven)] * 3),
        Say(tools=[("search_character", {"character": "mara", "queries": ["inn"]})]),
    )

    scene = generate(api)

    first, second, third, other = narrator.requests[2].tool_results
    assert [len(json.loads(result)["answers"]) for result in (first, second)] == [7, 3]
    assert (SPENT in first, SPENT in second, third) == (False, True, SPENT)
    assert "Keeps the inn." in other
    assert scene["searches"][-1]["character"] == "Mara"


def test_the_narrator_reads_the_latest_scenes(api, narrator, play):
    play("The tide rose.")
    api.post("/scenes", narrative="The quay sank.")
    api.post("/scenes/generate", prompt="Go on.")
    run_next("narrate")

    assert narrator.requests[0].data["earlier_scenes"] == ["The tide rose.", "The quay sank."]


def test_the_commit_waits_for_the_proposals(api, campaign, narrator, mara):
    api.post("/scenes/generate", prompt="Ring the bell.")
    run_next("narrate")
    api.post("/scenes", narrative="They run.")
    run_next("commit_scenes")
    assert "bell" not in known_to(campaign, "gm")

    finish_jobs(campaign)

    assert "I am Mara." in known_to(campaign, mara)


def test_regenerating_replaces_the_scene_unless_the_model_fails(api, campaign, narrator, mara):
    before = generate(api)
    path = f"/scenes/{before['id']}"
    narrator.reply(FAULTS["wrong key"])
    api.post(f"{path}/regenerate")
    finish_jobs(campaign)
    assert api.get(path) == before

    narrator.reply("Silence.", {"present": []})
    api.post(f"{path}/regenerate", prompt="Nothing.")
    finish_jobs(campaign)

    scene = api.get(path)
    assert scene["narrative"] == "Silence."
    assert scene["lorebook"] == scene["rewrites"] == scene["present"] == []


def test_a_failed_narration_leaves_no_empty_scene_in_the_story(api, narrator):
    narrator.reply(FAULTS["wrong key"])
    assert generate(api)["narrative"] == ""

    assert api.post("/scenes", narrative="Typed instead.")["number"] == 1


def test_a_session_does_not_end_on_a_failed_narration(api, narrator):
    narrator.reply(FAULTS["wrong key"])
    generate(api)
    api.post("/sessions/1/end")

    assert api.get("/scenes")["total"] == 0


def test_unusable_proposals_keep_the_narration(api, campaign, narrator):
    narrator.reply(STORY, "not JSON", "still not")

    assert generate(api)["narrative"] == STORY
    assert not Job.objects.filter(status="failed").exists()


def test_without_a_model_nothing_is_started(api):
    assert "chat model" in api.post("/scenes/generate", status=503, prompt="Go on.")["error"]
    assert api.get("/scenes")["total"] == 0


def test_a_character_talks_from_their_own_knowledge(gm_client, campaign, play, narrator, mara):
    play("The bell rang for the party.", rewrites=[{"character": mara, "text": "I cut the bell."}])
    make_shard(campaign, "The bell is cursed.")
    narrator.reply("What <b>bell</b>?")

    url = reverse("talk-reply", args=[campaign.pk, mara])
    lines = list(gm_client.post(url, {"q": "The bell?", "turn": ["Hello.", "Evening."]}))

    assert "What &lt;b&gt;bell" in json.loads(lines[-1])
    prompt = narrator.requests[-1].prompt
    assert all(words in prompt for words in ("I cut the bell.", "Keeps the inn.", "Evening."))
    assert not any(words in prompt for words in ("rang", "cursed"))


def test_the_narrator_carries_no_off_screen_scene_to_the_party(
    api, campaign, narrator, mara, tobin
):
    set_in_party(campaign, tobin, True)
    api.post("/scenes/generate", prompt="Plot.", audience="present", present=[mara])
    finish_jobs(campaign)
    narrator.requests.clear()
    narrator.respond = lambda request: {} if request.fields else "The sun rises."

    generate(api, "Wake them.")

    assert "Pale" in known_to(campaign, mara)
    assert not [
        word for word in ("Saint Orla", "Pale", "Mara") if word in known_to(campaign, tobin)
    ]
    assert "earlier_scenes" not in narrator.requests[0].data
