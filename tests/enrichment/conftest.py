import pytest

from shards.sources import update_source
from tests.making import finish_jobs, make_source


@pytest.fixture(autouse=True)
def no_automatic_enrichment():
    """Here it does start by itself."""


@pytest.fixture
def model(scripted_model):
    """A model that finds nothing, except what a test puts in `model.finds` by reply field."""
    scripted_model.finds = {}

    def respond(request):
        (field,) = request.fields
        found = scripted_model.finds.get(field, [])
        return {field: found} if isinstance(found, list) else found

    scripted_model.respond = respond
    return scripted_model


@pytest.fixture
def write(campaign):
    """Save a wrap-up, or new text for a source, and let enrichment run."""

    def write(text, source=None, **fields):
        if source:
            source = update_source(source, user=None, text=text)
        else:
            source = make_source(campaign, text, **{"kind": "session_wrap_up"} | fields)
        finish_jobs(campaign)
        return source

    return write


@pytest.fixture
def waiting(api):
    """The suggestions of one group, as the API gives them."""

    def waiting(kind):
        return next(g for g in api.get("/triage")["groups"] if g["kind"] == kind)["suggestions"]

    return waiting
