import pytest
from pydantic import BaseModel

from ai import errors
from ai.chat import NO_ROOM
from ai.tools import Tool
from tests.ai.test_typed_output import Ledger
from tests.scripted_model import FAULTS, STREAM_FAULTS, Fail, Say, error


class Lookup(BaseModel):
    query: str


LOOK_UP = Tool("look_up", "Search.", Lookup, lambda asked: f"Found {asked.query}")


def stream(server, **options):
    return list(server.client().stream("Answer.", data="Who?", purpose="chat", **options))


def test_the_reply_grows_and_thinking_never_shows(scripted_model):
    scripted_model.reply(Say("<think>secret</think>The mayor did it.", fields={"reasoning": "hm"}))

    seen = stream(scripted_model)

    assert seen[-1] == "The mayor did it."
    assert len(set(seen)) > 3
    assert all(seen[-1].startswith(text) for text in seen)


def test_thinking_with_no_opening_tag_is_taken_back(scripted_model):
    scripted_model.reply("Let me think.</think>The mayor.")

    assert stream(scripted_model)[-1] == "The mayor."


def test_a_server_that_will_not_stream_is_understood(scripted_model):
    scripted_model.reply(Fail(200, {"choices": [{"message": {"content": "The mayor."}}]}))

    assert stream(scripted_model) == ["The mayor."]


@pytest.mark.parametrize("fault", FAULTS | STREAM_FAULTS)
def test_no_fault_passes_for_a_reply(scripted_model, fault):
    scripted_model.respond = (FAULTS | STREAM_FAULTS)[fault]

    with pytest.raises(errors.ModelError, match=r"^The "):
        stream(scripted_model)


def test_a_reply_that_never_ends_is_given_up(scripted_model):
    scripted_model.reply(Say("word " * 1000, pause=0.02))

    with pytest.raises(errors.Unreachable, match="too long"):
        scripted_model.client(timeout=0.1).write("Answer.", data="Who?", purpose="chat")


def test_a_stopped_reply_is_still_metered(scripted_model):
    ledger = Ledger()
    scripted_model.reply(Say("word " * 1000, pause=0.02))
    replies = scripted_model.client(ledger).stream("Answer.", data="Who?", purpose="chat")

    next(text for text in replies if text)
    replies.close()

    assert [call.prompt_tokens > 0 for call in ledger.calls] == [True]


@pytest.mark.parametrize("like_gemini", [False, True])
def test_tools_are_run_and_their_results_sent_back(scripted_model, like_gemini):
    calls = [("look_up", {"query": "the mayor"}), ("look_up", {"query": "the inn"})]
    scripted_model.reply(Say("Looking.", tools=calls, like_gemini=like_gemini), "Done.")

    assert stream(scripted_model, tools=[LOOK_UP])[-1] == "Looking.\n\nDone."

    second = scripted_model.requests[1]
    assert second.tool_results == ["Found the mayor", "Found the inn"]
    assert ("extra_content" in second.messages[2]["tool_calls"][1]) == like_gemini


def test_a_tool_call_left_in_the_text_is_run_and_hidden(scripted_model):
    written = '<tool_call>{"name": "look_up", "arguments": {"query": "Odo"}}</tool_call>'
    scripted_model.reply(written, "Done.")

    assert set(stream(scripted_model, tools=[LOOK_UP])) <= {"", "Done."}
    assert scripted_model.requests[1].tool_results == ["Found Odo"]


def test_a_mistaken_tool_call_is_explained_to_the_model(scripted_model):
    scripted_model.reply(Say(tools=[("delete", {}), ("look_up", '{"query": ')]), "Done.")

    stream(scripted_model, tools=[LOOK_UP])

    unknown, malformed = scripted_model.requests[1].tool_results
    assert "no such tool" in unknown
    assert "Nothing was done" in malformed


def test_a_result_too_big_for_the_window_is_withheld_openly(scripted_model):
    flood = Tool("look_up", "Search.", Lookup, lambda asked: "word " * 9000)
    scripted_model.reply(Say(tools=[("look_up", {"query": "all"})]), "Done.")

    assert stream(scripted_model, tools=[flood])[-1] == "Done."
    assert scripted_model.requests[1].tool_results == [NO_ROOM]


def test_a_model_that_only_calls_tools_is_made_to_answer(scripted_model):
    again = Say(tools=[("look_up", {"query": "more"})])
    scripted_model.respond = lambda request: again if "tools" in request.body else "Done."

    assert stream(scripted_model, tools=[LOOK_UP], rounds=3)[-1] == "Done."
    assert len(scripted_model.requests) == 3


@pytest.mark.parametrize(
    "refusal",
    [
        error(400, "smollm2 does not support tools"),
        error(500, "tools param requires --jinja flag"),
        error(404, "No endpoints found that can handle the requested parameters."),
    ],
)
def test_a_server_without_tools_still_answers(scripted_model, refusal):
    scripted_model.refuses = {"tools": refusal}
    scripted_model.reply("The mayor.")

    assert stream(scripted_model, tools=[LOOK_UP])[-1] == "The mayor."
    assert not scripted_model.client().has_tools


def test_a_reasoning_model_keeps_its_tools_by_not_reasoning(scripted_model):
    scripted_model.reply(error(400, "Tools with reasoning_effort are not supported."), "Done.")

    stream(scripted_model, tools=[LOOK_UP])

    assert scripted_model.requests[1].body["reasoning_effort"] == "none"
    assert "tools" in scripted_model.requests[1].body
