import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from campaigns.accounts import instance_owner
from campaigns.lifecycle import create_campaign
from shards.models import Posting
from tests.making import found_texts, make_shard


def run(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def book(tmp_path, db):
    (tmp_path / "book.md").write_text("# Harbour\n\nThe drowned bell \x1b[2J rings at dusk.")
    return tmp_path / "book.md"


def test_an_import_creates_the_campaign_and_is_searchable_only_if_approved(book):
    run("import_files", "Staged", book)
    campaign = json.loads(run("import_files", "Approved", book, "--approve", "--json"))["campaign"]

    assert json.loads(run("search", "staged", "drowned bell", "--json")) == {"results": []}
    found = run("search", campaign["id"], "drowned bell")
    assert "Harbour (book.md)" in found
    assert "\x1b" not in found


def test_a_token_from_the_command_opens_the_api(db):
    token = run("create_token", "newcomer").splitlines()[-1]

    response = Client().get("/api/campaigns", headers={"Authorization": f"Bearer {token}"})

    assert response.json()["total"] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["search", "Nowhere", "bell"], "no campaign 'Nowhere'"),
        (["search", "Twin", "bell"], "Give an id"),
        (["search", "Twin", "bell", "--user", "nobody"], "no user"),
        (["import_files", "New", "absent.pdf"], "absent.pdf"),
        (["create_token", "two words"], "username"),
    ],
)
def test_a_command_fails_with_its_cause(db, arguments, cause):
    for _ in range(2):
        create_campaign(instance_owner(), name="Twin")

    with pytest.raises(CommandError, match=cause):
        run(*arguments)


def test_reindex_rebuilds_a_lost_index(campaign):
    make_shard(campaign, "Herons guard the causeway.")
    Posting.unfiltered.all().delete()

    run("reindex")

    assert Posting.unfiltered.filter(term="heron").exists()
    assert found_texts(campaign, "herons") == ["Herons guard the causeway."]
