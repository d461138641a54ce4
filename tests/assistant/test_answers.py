import json
from io import StringIO

import pytest
from django.core.management import call_command
from django.urls import reverse

from assistant.answers.answer import NOTHING_IN_CANON
from campaigns.lifecycle import create_campaign
from campaigns.moments import end_of
from knowledge.relationships import relate
from shards.models import Status
from tests.api import Api
from tests.making import make_entity, make_shard, reveal
from tests.scripted_model import FAULTS, STREAM_FAULTS, Say

BELL = "The Drowned Bell stands on the quay. Gulls nest in its roof. Grett runs the **tavern**."
CITED = 'Grett does [1: "Grett runs the tavern"].'


@pytest.fixture
def bell(campaign):
    make_shard(campaign, "Salt barges leave for the capital at dawn.", title="Trade")
    return make_shard(campaign, BELL, title="The Drowned Bell")


def ask(api, query="Who runs the tavern?", **body):
    return api.post("/autorag/ai-search", query=query, **body)


@pytest.mark.parametrize("with_vectors", [True, False])
class TestWithNoModel:
    @pytest.fixture(autouse=True)
    def vectors(self, with_vectors, request, settings, tmp_path):
        if with_vectors:
            request.getfixturevalue("embedding_model")
        else:
            settings.CANONKEEP_EMBEDDING_MODEL = str(tmp_path)

    def test_the_best_sentence_is_quoted_and_cited(self, api, bell):
        answer = ask(api)

        assert answer["answer"] == "“Grett runs the tavern.” [1]"
        assert answer["citations"] == [
            {"shardId": str(bell.pk), "quote": "Grett runs the **tavern**."}
        ]
        assert answer["results"][0]["id"] == str(bell.pk)

    @pytest.mark.parametrize(
        "query", ["Who is the dragon's keeper?", "Who runs the tavern in Phandalin?", "???"]
    )
    def test_what_canon_lacks_is_said_to_be_missing(self, api, bell, query):
        answer = ask(api, query)

        assert (answer["answer"], answer["citations"]) == (NOTHING_IN_CANON, [])

    def test_a_misspelt_name_is_forgiven(self, api, bell):
        assert "Grett runs" in ask(api, "Tell me about Gret")["answer"]


def test_a_plan_is_quoted_as_a_plan(api, campaign):
    make_shard(campaign, "Smugglers burn the tavern.", standing="planned")

    assert ask(api, "Who burns the tavern?")["answer"].startswith("Planned: “Smugglers")


def test_someone_is_found_under_their_other_name(api, campaign):
    make_entity(campaign, "Odo Farrow", aliases=["Magpie"])
    make_shard(campaign, "Odo Farrow lives above the chandlery.")

    assert "chandlery" in ask(api, "Where does Magpie live?")["answer"]


@pytest.mark.parametrize(
    ("language", "text", "query", "absent"),
    [
        ("ru", "Таверной владеет Грета. Чайки кричат.", "Кто владеет таверной?", "Где дракон?"),
        (
            "ja",
            "酒場の主人はグレットだ。海は静かだ。",
            "酒場の主人は誰ですか？",
            "竜はどこですか？",
        ),
    ],
)
def test_other_scripts_are_answered(gm, language, text, query, absent):
    campaign = create_campaign(gm, name="Other", language=language)
    make_shard(campaign, text)

    assert text[:9] in ask(Api(gm, campaign), query)["answer"]
    assert ask(Api(gm, campaign), absent)["answer"] == NOTHING_IN_CANON


def test_filters_narrow_what_is_quoted(api, bell):
    only_items = {"key": "entityType", "type": "eq", "value": "item"}

    assert ask(api, filters=only_items)["answer"] == NOTHING_IN_CANON


def test_nothing_unreadable_reaches_a_prompt_or_an_answer(
    campaign, gm, player, bell, scripted_model
):
    reveal(campaign, [bell.pk])
    before = (scripted_model.reply(CITED, CITED), ask(Api(player, campaign)))[1]
    make_shard(campaign, "MARKER secretly runs the tavern.")
    make_shard(campaign, "MARKER waits to run the tavern.", Status.STAGING)
    make_shard(campaign, "MARKER never ran the tavern.", Status.REJECTED)
    make_shard(create_campaign(gm, name="Other"), "MARKER runs another tavern.")

    assert ask(Api(player, campaign), viewpoint="gm") == before
    first, second = scripted_model.requests
    assert first.prompt == second.prompt


def test_a_models_answer_is_checked_and_its_prompt_gives_standings(api, bell, scripted_model):
    scripted_model.reply(f'{CITED} She is a spy [1: "Grett spies"].')

    answer = ask(api)

    assert answer["answer"] == "Grett does. [1]\n\nNot canon: She is a spy."
    assert answer["citations"] == [{"shardId": str(bell.pk), "quote": "Grett runs the **tavern"}]
    assert scripted_model.requests[0].data["canon"][0]["standing"] == "lore"


def test_an_answer_with_no_backing_gives_way_to_quotes(api, bell, scripted_model):
    scripted_model.reply("Lord Vane owns everything.")

    answer = ask(api)

    assert "Grett runs" in answer["answer"] and "Vane" not in answer["answer"]
    assert "could not be traced" in answer["notice"]


def test_the_model_may_say_that_canon_is_silent_and_is_not_asked_in_vain(api, bell, scripted_model):
    scripted_model.reply("NOT IN CANON")

    assert ask(api, "How old is the tavern?")["answer"] == NOTHING_IN_CANON
    assert ask(api, "xyzzy")["answer"] == NOTHING_IN_CANON
    assert len(scripted_model.requests) == 1


def test_every_fault_leaves_the_quoted_answer_and_a_notice(api, bell, scripted_model):
    for name, fault in (FAULTS | STREAM_FAULTS).items():
        scripted_model.respond = fault

        answer = ask(api)

        assert answer["answer"] == "“Grett runs the tavern.” [1]", name
        assert answer["notice"].startswith("The "), name


def test_a_slow_model_leaves_the_quoted_answer(api, bell, scripted_model, settings):
    settings.CANONKEEP_CHAT_TIMEOUT, scripted_model.delay = 0.1, 30

    answer = ask(api)

    assert "Grett runs" in answer["answer"] and "too long" in answer["notice"]


def test_a_player_is_not_told_the_providers_business(campaign, player, bell, scripted_model):
    reveal(campaign, [bell.pk])
    scripted_model.stop()

    assert ask(Api(player, campaign))["notice"] == "The model is not available."


def test_a_window_smaller_than_was_set_gets_fewer_passages(api, campaign, scripted_model):
    make_shard(campaign, "Grett runs the tavern. " + "Rain falls on the roof. " * 400)
    scripted_model.respond = lambda it: FAULTS["overflow"] if len(it.prompt) > 3000 else CITED

    assert ask(api)["answer"] == "Grett does. [1]"


def test_the_page_has_quotes_at_once_and_then_streams(gm_client, campaign, bell, scripted_model):
    scripted_model.reply(Say(f"<script>x()</script> {CITED} That is all I know.", pause=0.03))
    question = {"q": "Who runs the tavern?"}

    page = gm_client.get(reverse("ask", args=[campaign.pk]), question).content.decode()
    assert "Grett runs the tavern" in page and not scripted_model.requests

    stream = gm_client.post(reverse("stream-answer", args=[campaign.pk]), question)
    states = [json.loads(line) for line in stream.streaming_content]
    assert len(set(states)) > 3
    assert f'class="cite" href="{bell.get_absolute_url()}"' in states[-1]
    assert "<script>" not in states[-1] and "data-working" not in states[-1]


def test_the_command_prints_the_answer_and_its_sources(campaign, bell):
    def run(*options):
        out = StringIO()
        call_command("ask", "Saltmarch", "Who runs the tavern?", "--user=gm", *options, stdout=out)
        return out.getvalue()

    assert run() == "“Grett runs the tavern.” [1]\n\n[1] The Drowned Bell (lore)\n"
    assert json.loads(run("--json"))["citations"][0]["shardId"] == str(bell.pk)
    assert run("--as=party") == f"{NOTHING_IN_CANON}\n"


def test_who_someone_is_gets_their_introduction_not_a_caption(api, campaign):
    make_shard(campaign, "Portrait of Odo\n\nThat was the last of Odo.")
    make_shard(campaign, "Rain fell. They met Odo, a fence who works the night market.")

    assert ask(api, "Who is Odo?")["answer"].startswith("“They met Odo, a fence")


@pytest.mark.parametrize("question", ["Who is Odo?", "Tell me about the Magpie.", "who's odo"])
def test_who_someone_is_starts_with_their_description(api, campaign, question):
    odo = make_entity(campaign, "Odo", aliases=["The Magpie"], description="Sells stolen spoons.")
    for name in ("Ana", "Bo", "Cy", "Di", "Ed", "Fay"):
        relate(campaign, odo.pk, "friend_of", make_entity(campaign, name).pk)

    assert ask(api, question)["answer"].startswith("“Sells stolen spoons.”")
    assert "spoons" not in ask(api, question, viewpoint="party")["answer"]


def test_last_session_is_the_latest_that_the_viewpoint_knows(api, campaign):
    ford = make_shard(campaign, "We met Odo at the ford.", standing="happened", moment=end_of(1))
    make_shard(campaign, "We met Mara at the mill.", standing="happened", moment=end_of(2))
    make_shard(campaign, "They will meet a dragon.", standing="planned", moment=end_of(3))
    reveal(campaign, [ford.pk])

    assert (
        ask(api, "What happened last session?")["answer"]
        == "Session 2: “We met Mara at the mill.” [1]"
    )
    assert "Odo" in ask(api, "What happened last session?", viewpoint="party")["answer"]
    assert ask(api, "Who was met in session 1?")["answer"] == "“We met Odo at the ford.” [1]"


def test_a_table_is_quoted_without_its_borders(api, campaign):
    make_shard(campaign, "| Ferry | Fare |\n|---|---|\n| Gull Rock | two coppers |", title="Fares")

    assert "Gull Rock · two coppers”" in ask(api, "Gull Rock fare")["answer"]
