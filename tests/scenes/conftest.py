import pytest

from tests.making import finish_jobs, make_entity


@pytest.fixture
def mara(campaign):
    return str(make_entity(campaign, "Mara", description="Keeps the inn.").pk)


@pytest.fixture
def tobin(campaign):
    return str(make_entity(campaign, "Tobin").pk)


@pytest.fixture
def play(api, campaign):
    """Writes a scene and commits it, by ending its session."""

    def play_scene(narrative="Nothing stirs.", session=1, **parts):
        scene = api.post("/scenes", narrative=narrative, session=session, **parts)
        api.post(f"/sessions/{session}/end")
        finish_jobs(campaign)
        scene = api.get(f"/scenes/{scene['id']}")
        assert scene["status"] == "committed"
        return scene

    return play_scene
