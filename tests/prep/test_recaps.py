import pytest
from django.urls import reverse

from assistant.prep.accounts import RECAP_WORDS
from enrichment.unread import enrichable_sources
from tests.making import finish_jobs, make_entity
from tests.scripted_model import FAULTS

RESCUE = "The party rescued Marta from the flooded mill."


def test_a_recap_holds_only_what_the_party_knows_to_have_happened(api, write):
    write(1, "A dragon will attack.", "setup")
    write(1, f"{RESCUE}\n\n> [!secret]\n> Marta flooded it herself.")
    write(1, "Odo slipped away.", "play", told=False)
    write(2, "They sailed north.")

    assert api.get("/sessions/1/recap")["text"] == RESCUE


def test_log_entries_join_it_once_they_are_revealed(api, campaign, write):
    write(1, RESCUE)
    odo = make_entity(campaign, "Odo")
    entry = api.post(f"/entities/{odo.pk}/log", text="Rang the bell twice.", session=1)
    assert api.get("/sessions/1/recap")["text"] == RESCUE

    api.post(f"/shards/{entry['id']}/reveal", datasets=["main"])

    assert api.get("/sessions/1/recap")["text"] == f"{RESCUE}\n\n- Odo: Rang the bell twice."


def test_a_long_account_is_cut_down_from_its_start_to_its_end(api, write):
    filler = "It rained on and on for a while. They walked a little further along the road."
    events = [f"At last Captain {n}or found the {n}ish{n} {n}key and {n}door." for n in "ABCDEFGH"]
    write(1, "\n\n".join(f"{filler} {filler} {event} {filler}" for event in events))

    text = api.get("/sessions/1/recap")["text"]

    assert len(text.split()) < RECAP_WORDS
    assert 0 <= text.index(events[0]) < text.index(events[-1])


def test_a_scene_is_told_without_the_line_that_sets_it(api, campaign):
    api.post("/scenes", session=1, location="The mill", narrative=RESCUE)
    api.post("/sessions/1/end")
    finish_jobs(campaign)

    assert [it["text"] for it in api.get("/sessions/1/recap")["draft"]["lines"]] == [RESCUE]


def test_an_unrevealed_session_says_so(gm_client, campaign, write):
    write(1, RESCUE, told=False)
    page = gm_client.get(reverse("recap", args=[campaign.pk, 1])).text
    assert "knows nothing of session 1" in page
    assert RESCUE not in page


def test_a_recap_is_saved_once_and_is_neither_enriched_nor_quoted(
    api, player_api, campaign, write, monkeypatch
):
    write(1, RESCUE)
    started = []
    monkeypatch.setattr("enrichment.receivers.enrich_once_settled", started.append)

    first = api.post("/sessions/1/recap", text="A wet night.")
    assert player_api.get("/catch-up")["sessions"][0]["markdown"] == RESCUE
    second = api.post("/sessions/1/recap", text="A very wet night.", reveal=True)

    assert second["sourceId"] == first["sourceId"]
    assert (first["revealed"], second["revealed"]) == (False, True)
    assert second["draft"]["markdown"] == RESCUE
    assert player_api.get("/catch-up")["sessions"][0]["markdown"] == "A very wet night."
    assert not started
    assert not enrichable_sources(campaign).filter(pk=first["sourceId"]).exists()
    api.post("/sessions/1/recap", 409, text="From a stale tab.", basedOn=first["version"])
    api.post("/sessions/1/recap", 400, text="  ")


def test_a_player_asks_what_happened_since(player_api, client, player, campaign, write):
    write(1, "They bought a boat.")
    write(2, RESCUE)
    write(3, "They sailed north.")

    def seen():
        asked = player_api.post("/autorag/ai-search", query="What did I miss since session 1?")
        return asked, player_api.get("/catch-up", since=1)

    asked, listed = before = seen()
    assert asked["answer"] == f"Session 2: “{RESCUE}” [1]\n\nSession 3: “They sailed north.” [2]"
    assert [it["session"] for it in listed["sessions"]] == [2, 3]
    write(3, "Odo followed them.", "play", told=False)
    write(4, "The boat sank.", told=False)
    assert seen() == before
    client.force_login(player)
    page = client.get(reverse("catch-up", args=[campaign.pk])).text
    assert "since session&nbsp;2" in page
    assert "They sailed north." in page


def test_prose_is_written_from_the_partys_canon_and_checked(api, write, scripted_model):
    write(1, f"{RESCUE}\n\n> [!secret]\n> Marta flooded it herself.")
    scripted_model.reply('You pulled Marta out. [1: "rescued Marta from"] Then a dragon came.')

    prose = api.post("/sessions/1/recap/prose")

    assert (prose["text"], prose["byModel"]) == ("You pulled Marta out.", True)
    assert "herself" not in scripted_model.requests[0].prompt


@pytest.mark.parametrize("reply", [FAULTS["wrong key"], "A dragon came.", "NOT IN CANON"])
def test_the_quotes_stay_if_the_model_is_no_use(api, write, scripted_model, reply):
    write(1, RESCUE)
    scripted_model.reply(reply)

    prose = api.post("/sessions/1/recap/prose")

    assert (prose["text"], prose["byModel"]) == (RESCUE, False)
    assert prose["notice"]
    assert prose["citations"]
