"""Page names, cards and the reranker all come after the gate."""

from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint
from knowledge.changes.changing import set_status
from knowledge.directory import directory_of
from knowledge.models import Entity
from knowledge.relationships import relate
from shards.models import Shard, Status
from shards.sources import update_source
from tests.api import Api
from tests.making import make_entity, make_shard, make_source, reveal

QUESTIONS = [
    "How much is a room at the Heron?",
    "room at the Cult Hideout",
    "Who is Odo?",
    "Who is the Magpie?",
    "Who is Odo's wife?",
    "Where did we leave off?",
]


def everything_told(api):
    return [
        (
            api.post("/autorag/ai-search", query=question),
            api.post("/autorag/search", query=question, rerank=True),
            api.post("/knowledge/search", tool="main_character", queries=[question]),
        )
        for question in QUESTIONS
    ]


def passages_of(campaign, source):
    return [it.pk for it in Shard.objects.canon(gm_viewpoint(campaign)).filter(source=source)]


def test_what_a_player_may_not_read_changes_no_ranking_and_no_answer(
    api, campaign, player, reranker
):
    inn = make_source(campaign, "# The Heron\n\nAn inn.\n\n## Prices\n\nA room is 2 gp.")
    odo = make_entity(campaign, "Odo", description="A fence who drinks at the Heron.")
    met = make_shard(campaign, "We met Odo at the ford.", standing="happened", moment=end_of(1))
    reveal(campaign, [it.pk for it in Shard.objects.canon(gm_viewpoint(campaign))])
    as_player = Api(player, campaign)
    before = everything_told(as_player)
    assert before[0][0]["answer"].startswith("The Heron › Prices: “A room is 2 gp.”")
    assert before[5][0]["citations"][0]["shardId"] == str(met.pk)

    update_source(inn, user=None, title="Cult Hideout", aliases=["Magpie"])
    api.patch(f"/entities/{odo.pk}", aliases=["The Magpie"])
    set_status(campaign, odo.pk, "dead", user=None)
    relate(campaign, odo.pk, "located_at", make_entity(campaign, "The Crypt", "location").pk)
    make_shard(campaign, "Odo's wife is Ana. A room at the Heron is free for her.")
    make_shard(campaign, "A room at the Heron costs 1 gp.", Status.STAGING)
    make_source(campaign, "Odo fled.", kind="session_wrap_up", session=2)

    assert everything_told(as_player) == before
    assert "Cult Hideout" in api.post("/autorag/ai-search", query=QUESTIONS[1])["answer"]


def test_knowing_only_an_alias_does_not_tell_whose_note_a_passage_is(campaign, player, reranker):
    note = make_source(campaign, "## Habits\n\nHe drinks plum wine.", title="Mayor Vane")
    mayor = make_entity(campaign, "Mayor Vane", aliases=["The Mask"])
    Entity.unfiltered.filter(pk=mayor.pk).update(note=note)
    _, alias = directory_of(gm_viewpoint(campaign)).get(mayor.pk).shard_ids
    reveal(campaign, [alias, *passages_of(campaign, note)])
    as_player = Api(player, campaign)

    found = as_player.post("/autorag/search", query="The Mask")["results"]
    answers = [
        as_player.post("/autorag/ai-search", query=question)["answer"]
        for question in ("Who is the Mask?", "Who drinks plum wine?")
    ]

    assert [it["text"] for it in found] == ["The Mask"]
    assert "wine" not in answers[0] and answers[1] == "Habits: “He drinks plum wine.” [1]"
