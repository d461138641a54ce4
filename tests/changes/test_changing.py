import pytest
from django.urls import reverse

from campaigns.moments import end_of
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.entities import set_description
from knowledge.scenes.cast import set_pinned
from shards.evidence import add_evidence
from shards.models import Shard
from tests.making import make_entity, make_shard, reveal

FERRY = "Tam rows the ferry at dawn. The fare is a penny."


def canon(campaign, viewpoint=gm_viewpoint):
    shards = Shard.objects.canon(viewpoint(campaign)).exclude(content__title="Campaign title")
    return {shard.text for shard in shards}


def set_status(api, entity_id, **body):
    path = f"{api.base}/entities/{entity_id}/status"
    return api.client.post(path, body, "application/json").json()


@pytest.fixture
def tam(campaign):
    return make_entity(campaign, "Tam").pk


def test_only_those_who_know_are_told_that_someone_is_dead(api, campaign, tam):
    shard = make_shard(campaign, FERRY)
    alive = set_status(api, tam, status="alive", datasets=["world"])
    api.post(f"/shards/{shard.pk}/reveal", datasets=["main"])
    api.post(f"/shards/{alive['id']}/replace", text="Tam is dead.", session=3)

    def told(**view):
        answer = api.post("/autorag/ai-search", query="Who rows the ferry?", **view)
        return answer["results"][0]["notices"], "Tam is dead" in answer["answer"]

    assert told() == (["Tam is dead."], True)
    assert told(viewpoint="party") == told(asOf={"session": 2}) == ([], False)


def test_after_a_merge_the_status_of_the_latest_session_holds_everywhere(
    api, gm_client, campaign, tam
):
    ferryman = make_entity(campaign, "Ferryman").pk
    set_status(api, tam, status="dead", session=5)
    set_status(api, ferryman, status="alive", session=2)
    set_pinned(campaign, tam, True)

    merged = api.post(f"/entities/{ferryman}/merge", into=str(tam))

    assert merged["status"] == "dead"
    assert api.search("Tam")[0]["notices"] == ["Tam is dead."]
    (pinned,) = gm_client.get(reverse("run", args=[campaign.pk])).context["pinned"]
    assert pinned.facts["status"] == "dead"


def test_undoing_a_change_takes_back_the_name_that_it_revealed(api, campaign, tam):
    before = canon(campaign)
    dead = set_status(api, tam, status="dead", session=3, datasets=["main"])
    assert canon(campaign, party_viewpoint) == {"Tam", "Tam is dead."}

    api.post(f"/changes/{dead['changeId']}/undo")

    assert (canon(campaign), canon(campaign, party_viewpoint)) == (before, set())
    api.post(f"/changes/{dead['changeId']}/undo", 404)


def test_an_ended_relationship_still_holds_before_its_end(api, campaign, tam):
    ferry = make_entity(campaign, "Ferry", kind="item").pk
    owns = api.post("/relationships", source=str(tam), type="owns", target=str(ferry))

    api.post(f"/relationships/{owns['id']}/end", session=4)

    assert api.search("owns")[0]["text"] == "No longer so: Tam owns Ferry."
    assert api.search("owns", asOf={"session": 3})[0]["text"] == "Tam owns Ferry."
    api.post(f"/relationships/{owns['id']}/end", 409)


def test_echoes_change_together_but_only_for_those_who_knew_them(api, campaign, tam):
    make_entity(campaign, "Ada")
    description = set_description(campaign, tam, "Rows the ferry.")
    echo = make_shard(campaign, f"{FERRY} The mayor is a spy.")
    make_shard(campaign, "Ada rows the ferry at dusk.")
    make_shard(campaign, "Tam hates herons.")
    listed = api.get(f"/shards/{description.pk}/echoes")["echoes"]
    assert [each["sentences"] for each in listed] == [["Tam rows the ferry at dawn."]]

    change = {"text": "Tam keeps an inn.", "session": 2, "datasets": ["main"]}
    api.post(f"/shards/{description.pk}/replace", echoIds=[str(echo.pk)], **change)

    assert "Tam keeps an inn. The fare is a penny. The mayor is a spy." in canon(campaign)
    assert canon(campaign, party_viewpoint) == {"Tam", "Tam keeps an inn."}


def test_retracting_a_sentence_keeps_the_rest_and_can_be_undone(api, campaign):
    passage = make_shard(campaign, FERRY)
    reveal(campaign, [passage.pk])
    for text, quote in {"Ferryman": "Tam rows", "Cheap": "The fare is a penny."}.items():
        add_evidence(campaign, make_shard(campaign, text).pk, passage.pk, quote)
    before, path = canon(campaign), f"/shards/{passage.pk}/retract"

    preview = api.post(path, sentences=["Tam rows the ferry at dawn."], preview=True)
    assert ([shard["text"] for shard in preview["dependents"]], canon(campaign)) == (
        ["Ferryman"],
        before,
    )

    done = api.post(path, sentences=["Tam rows the ferry at dawn."])
    assert canon(campaign) == {"The fare is a penny.", "Cheap"}
    assert canon(campaign, party_viewpoint) == {"The fare is a penny."}

    api.post(f"/changes/{done['changeId']}/undo")
    assert (canon(campaign), canon(campaign, party_viewpoint)) == (before, {FERRY})


@pytest.mark.parametrize("again", [FERRY, FERRY.replace("penny", "farthing")])
@pytest.mark.parametrize(("route", "body"), [("retract", {}), ("replace", {"text": "A bridge."})])
def test_no_reimport_undoes_a_change(api, campaign, route, body, again):
    api.upload("book.txt", FERRY, approve="true")
    api.post(f"/shards/{api.search('ferry')[0]['id']}/{route}", **body)

    api.upload("book.txt", again, approve="true")

    assert not any("ferry" in text for text in canon(campaign))


def test_an_entitys_page_shows_only_the_versions_that_its_reader_knows(
    api, campaign, tam, client, gm, player
):
    first = set_description(campaign, tam, "A ferryman.")
    reveal(campaign, [first.pk])
    api.post(f"/shards/{first.pk}/replace", text="An innkeeper.", session=2)

    def page(user):
        client.force_login(user)
        return client.get(f"/campaigns/{campaign.pk}/entities/{tam}/").text

    assert all(words in page(gm) for words in ("How it changed", "A ferryman.", "An innkeeper."))
    assert "How it changed" not in page(player)


def test_a_change_cannot_predate_what_it_replaces(api, campaign, tam):
    early = make_shard(campaign, "Tam rows the ferry at dawn.")
    late = make_shard(campaign, FERRY, moment=end_of(5))
    before = canon(campaign)

    refusal = api.post(f"/shards/{late.pk}/replace", 400, text="Tam has retired.", session=3)
    echoes = {"echoIds": [str(late.pk)], "session": 3}
    api.post(f"/shards/{early.pk}/replace", 400, text="Tam has retired.", **echoes)

    assert "session 5" in refusal["error"]
    assert canon(campaign) == before
    api.post(f"/shards/{late.pk}/replace", text="Tam has retired.", session=5)


def test_a_backdated_status_says_which_one_still_holds(api, client, gm, campaign, tam):
    set_status(api, tam, status="dead", session=5)

    client.force_login(gm)
    client.post(reverse("set-status", args=[campaign.pk, tam]), {"status": "missing", "session": 3})

    page = client.get(reverse("changes", args=[campaign.pk]))
    assert "Tam is dead from a later session" in page.text


def test_one_word_in_common_is_no_echo_if_it_is_said_of_someone_else(api, campaign, tam):
    make_entity(campaign, "Ada")
    trust = make_shard(campaign, "Tam trusts Ada.")
    make_shard(campaign, "Tam trusts the weather less than his knees.")
    same = make_shard(campaign, "Tam trusts Ada with the cash box.")

    listed = api.get(f"/shards/{trust.pk}/echoes")["echoes"]

    assert [each["shardId"] for each in listed] == [str(same.pk)]
