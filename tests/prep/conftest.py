import pytest

from shards.placements import datasets_named, reveal_source
from tests.api import Api
from tests.making import make_source


@pytest.fixture
def write(campaign):
    """Write a part of a session, by default a wrap-up that the party may read."""

    def write(session, text, part="wrap_up", told=True):
        source = make_source(campaign, text, f"session_{part}", "Notes", session=session)
        if told:
            reveal_source(source, datasets_named(campaign, ["main"]))
        return source

    return write


@pytest.fixture
def player_api(player, campaign):
    return Api(player, campaign)
