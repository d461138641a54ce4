import io
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaigns.drafts import save_draft
from campaigns.models import Draft
from campaigns.sources import session_numbered
from knowledge.facts import add_log_entry
from tests.making import make_entity, make_shard, make_source
from tests.saving.forms import attribute_in, draft_in, hidden_in
from transfer.backup.restoring import restore_campaign
from transfer.backup.writing import write_backup


def at(name, campaign, *args):
    return reverse(name, args=[campaign.pk, *args])


# The form's address, its fixed fields, and the field that is typed in.
FORMS = {
    "campaign": lambda c: (at("settings", c), {"name": "Fen", "language": "en"}, "description"),
    "source": lambda c: (at("source-edit", c, make_source(c, "Old.").pk), {"title": "A"}, "text"),
    "session": lambda c: (at("session-details", c, session_numbered(c, 1).number), {}, "title"),
    "wrap-up": lambda c: (
        at("ending-step", c, session_numbered(c, 1).number, "wrap-up"),
        {},
        "text",
    ),
    "recap": lambda c: (at("recap", c, session_numbered(c, 1).number), {}, "text"),
    "passage": lambda c: (at("shard-edit", c, make_shard(c).pk), {}, "text"),
    "entity": lambda c: (
        at("entity-edit", c, make_entity(c, "Ada").pk),
        {"name": "Ada", "kind": "character"},
        "description",
    ),
    "log entry": lambda c: (
        at("fact-edit", c, add_log_entry(c, make_entity(c, "Ada").pk, "Old.").pk),
        {},
        "value",
    ),
}


class Tab:
    def __init__(self, client, address, fixed, field):
        self.client, self.address, self.field = client, address, field
        self.page = client.get(address)
        self.fields = fixed | hidden_in(self.page)

    def save(self, text, **options):
        return self.client.post(self.address, self.fields | {self.field: text}, **options)

    def type(self, text, **others):
        autosave = attribute_in(self.page, "data-autosave")
        answer = self.client.post(autosave, self.fields | {self.field: text} | others)
        self.fields["draft"] = answer.json()["draft"]


@pytest.fixture(params=FORMS)
def open_tab(request, campaign, gm_client):
    form = FORMS[request.param](campaign)
    return lambda: Tab(gm_client, *form)


def test_a_stale_save_is_refused_once_with_what_was_typed_and_what_changed(open_tab):
    one, other = open_tab(), open_tab()
    one.save("Herons")

    refused = other.save("Geese")

    assert refused.status_code == 409 and "Geese" not in open_tab().page.text
    assert "<del>Herons</del><ins>Geese</ins>" in refused.text
    assert ">\nGeese</textarea>" in refused.text or 'value="Geese"' in refused.text
    other.fields |= hidden_in(refused)
    assert other.save("Geese").status_code == 302 and "Geese" in open_tab().page.text


def test_htmx_gets_the_notice_alone_so_that_the_form_stays_as_typed(open_tab):
    one, other = open_tab(), open_tab()
    one.save("Herons")

    refused = other.save("Geese", headers={"HX-Request": "true"})

    assert refused.status_code == 409 and "<ins>Geese</ins>" in refused.json()["notice"]


def test_the_same_save_twice_is_not_stale(open_tab):
    tab = open_tab()
    assert [tab.save("Herons").status_code for _ in range(2)] == [302, 302]


def test_each_tab_keeps_a_draft_until_it_is_saved(open_tab):
    one, other = open_tab(), open_tab()
    one.type("Herons")
    other.type("Goose")
    other.type("Geese")
    assert draft_in(open_tab().page)[one.field] == ["Geese"]

    other.fields["draft"] = ""  # as when the page closed before it heard the id
    other.save("Geese")

    kept = draft_in(open_tab().page)
    assert kept[one.field] == ["Herons"]
    stamp = {"seen", "based_on"}.intersection(one.fields).pop()
    assert kept[stamp] == [one.fields[stamp]] != [open_tab().fields[stamp]]


def test_of_two_saves_at_once_one_is_refused(transactional_db, campaign, gm):
    form, start = FORMS["entity"](campaign), threading.Barrier(2)

    def save(text):
        client = Client()
        client.force_login(gm)
        tab = Tab(client, *form)
        start.wait()
        try:
            return tab.save(text).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(save, ["Herons", "Geese"])) == [302, 409]


def test_a_draft_holds_every_field_but_secrets_and_is_its_authors_alone(gm_client, player):
    other = Client()
    other.force_login(player)

    Tab(gm_client, "/", {}, "name").type("F\0en", tick=["a", "b"], new_key="k", new_password="p")

    kept = draft_in(gm_client.get("/"))
    assert (kept["name"], kept["tick"]) == (["Fen"], ["a", "b"])
    assert not {"new_key", "new_password"} & set(kept)
    assert draft_in(other.get("/")) is None
    other.post(reverse("discard-draft"), {"draft": Draft.unfiltered.get().pk})
    assert Draft.unfiltered.exists()


def test_a_draft_with_only_a_title_and_a_text_comes_back(campaign, gm, gm_client):
    note = make_source(campaign, "Saved.")
    old = {"title": "Bell", "text": "Iron.", "based_on": 1, "replaces": 0}
    save_draft(campaign, gm, source=note, slot="", **old)
    save_draft(campaign, gm, source=None, slot="kind=chapter", **old)

    edit = draft_in(gm_client.get(at("source-edit", campaign, note.pk)))
    new = draft_in(gm_client.get(at("source-new", campaign), {"kind": "chapter"}))

    assert edit == {"title": ["Bell"], "text": ["Iron."], "based_on": ["1"]}
    assert new["text"] == ["Iron."] and draft_in(gm_client.get(at("source-new", campaign))) is None


def test_a_forms_draft_goes_with_a_backup(campaign, gm, gm_client):
    Tab(gm_client, *FORMS["campaign"](campaign)).type("Herons")
    backup = io.BytesIO()
    write_backup(campaign, backup, user=gm)

    restored = restore_campaign(ContentFile(backup.getvalue(), "backup.zip"), user=gm)

    assert draft_in(gm_client.get(at("settings", restored)))["description"] == ["Herons"]
