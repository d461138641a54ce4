import pytest

from campaigns.sessions import current_session_number, next_session_number
from knowledge.scenes.parts import SceneParts
from knowledge.scenes.playing import end_session, start_scene
from shards.sources import append_to_play
from tests.making import make_entity, make_source

STEPS = {
    "setup": lambda campaign, n: make_source(campaign, "Fog.", "session_setup", session=n),
    "log": lambda campaign, n: append_to_play(campaign, n, "They set out.", user=None),
    "scene": lambda campaign, n: start_scene(campaign, SceneParts(narrative="Rain.", session=n)),
    "wrap": lambda campaign, n: make_source(campaign, "Home.", "session_wrap_up", session=n),
    "end": end_session,
}


def after(campaign, history):
    for step in history.split():
        STEPS[step[:-1]](campaign, int(step[-1]))


@pytest.mark.parametrize(
    ("history", "current", "coming"),
    [
        ("", None, 1),
        ("setup1 setup2", 1, 1),
        ("log3 setup4", 3, 3),
        ("scene3 setup4", 3, 3),
        ("scene3 wrap3 setup4", 3, 3),
        ("scene3 end3", 3, 4),
        ("wrap3 setup4 setup5", 3, 4),
        ("wrap3 setup4 setup5 log4", 4, 4),
        ("wrap2 setup7", 2, 3),
        ("setup3 end3 setup4", 3, 4),
    ],
)
def test_every_page_agrees_on_the_session(campaign, gm_client, history, current, coming):
    after(campaign, history)
    home = campaign.get_absolute_url()

    assert (current_session_number(campaign), next_session_number(campaign)) == (current, coming)
    assert gm_client.get(home).context["number"] == coming
    assert gm_client.get(f"{home}run/").context["number"] == coming
    assert gm_client.get(f"{home}prep/").context["sheet"].number == coming


@pytest.mark.parametrize(
    ("history", "kind", "session"),
    [
        ("", "session_wrap_up", 1),
        ("log3 setup4", "session_wrap_up", 3),
        ("log3 end3 setup4", "session_wrap_up", 3),
        ("wrap3", "session_wrap_up", 3),
        ("wrap3 setup4 setup5", "session_wrap_up", 4),
        ("log3 setup4", "session_play", 3),
        ("wrap3", "session_setup", 4),
    ],
)
def test_a_part_with_no_session_named_goes_where_play_stands(
    api, campaign, gm_client, history, kind, session
):
    after(campaign, history)

    editor = gm_client.get(f"{campaign.get_absolute_url()}sources/new/?kind={kind}")

    assert f'value="Session {session} ' in editor.text
    assert api.post("/sources", kind=kind, title="Part", text="Words.")["session"] == session


def test_a_death_is_dated_to_tonight_though_next_week_is_prepared(campaign, gm_client):
    hale = make_entity(campaign, "Ser Hale")
    after(campaign, "log3 setup4")

    dialog = gm_client.get(f"{campaign.get_absolute_url()}entities/{hale.pk}/status/")

    assert dialog.context["session"] == 3
