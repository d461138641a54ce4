import pytest

from assistant.search.finding import find
from campaigns.viewpoints import gm_viewpoint
from shards.models import Vector
from shards.vectors import catch_up
from tests.making import finish_jobs, make_shard
from tests.scripted_model import FAULTS

BELL = "The bell is under the harbour."


@pytest.fixture
def server(scripted_model, settings, campaign):
    settings.CANONKEEP_EMBEDDING_MODEL = "first"
    settings.CANONKEEP_EMBEDDING_BASE_URL = scripted_model.base_url
    make_shard(campaign, BELL)
    finish_jobs(campaign)
    assert searches_by_meaning(campaign)
    return scripted_model


def searches_by_meaning(campaign):
    found = find(gm_viewpoint(campaign), "bell harbour")
    assert found.hits[0].shard.text == BELL
    return found.by_meaning


def sizes():
    return {len(vector.embedding) for vector in Vector.unfiltered.all()}


def test_another_model_is_indexed_while_search_goes_on(campaign, server, settings):
    settings.CANONKEEP_EMBEDDING_MODEL, server.dimensions = "second", 200
    assert not searches_by_meaning(campaign)

    catch_up()
    finish_jobs(campaign)

    assert searches_by_meaning(campaign) and sizes() == {200}


@pytest.mark.parametrize("size", [48, 200])
@pytest.mark.parametrize("noticed_by", ["a search", "a new shard"])
def test_another_size_under_the_same_name_is_indexed_anew(campaign, server, size, noticed_by):
    server.dimensions = size
    if noticed_by == "a search":
        assert not searches_by_meaning(campaign)
    else:
        make_shard(campaign, "Gulls cry.")

    finish_jobs(campaign)

    assert sizes() == {size} and searches_by_meaning(campaign)


def test_words_still_find_a_shard_when_the_server_fails(campaign, server):
    server.embed = FAULTS["server error"]

    assert not searches_by_meaning(campaign)
