import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from campaigns.models import Campaign, Invite, Session, Source, Submission, Token
from campaigns.sources import play_log_of, written_sources
from knowledge.models import Entity, Fact
from shards.sources import delete_source
from tests.desk.pictures import picture
from tests.making import make_entity
from tests.saving.forms import guard_in, hidden_in

HTMX = {"HX-Request": "true"}
WRAP_UP = {"title": "Wrap-up", "text": "We sailed.", "session": 1}


def at(name, campaign, *args):
    return reverse(name, args=[campaign.pk, *args])


def new_wrap_up(campaign):
    return f"{at('source-new', campaign)}?kind=session_wrap_up"


def texts(campaign):
    return list(written_sources(campaign).order_by("id").values_list("text", flat=True))


# The form's address, what is typed in it, and the rows of which it makes one.
FORMS = {
    "campaign": lambda c: ("/", {"name": "Fen", "language": "en"}, Campaign.objects),
    "wrap-up": lambda c: (new_wrap_up(c), WRAP_UP, written_sources(c)),
    "session": lambda c: (at("sessions", c), {}, Session.objects.of(c)),
    "token": lambda c: (at("tokens", c), {"name": "Bot", "reach": "gm"}, Token.objects),
    "invite": lambda c: (at("members", c), {"seat": "player", "days": 7}, Invite.objects),
    "conversation": lambda c: (
        at("send-message", c),
        {"message": "Hello"},
        Source.objects.of(c).filter(kind="conversation"),
    ),
    "entity": lambda c: (
        at("entity-new", c),
        {"name": "Osk", "kind": "item", "anyway": "yes"},
        Entity.unfiltered,
    ),
    "log entry": lambda c: (
        at("fact-add", c, make_entity(c, "Ada").pk, "log_entry"),
        {"value": "She rowed."},
        Fact.unfiltered,
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_sent_twice_creates_once_and_leads_to_the_same_place(campaign, gm_client, form):
    address, typed, rows = FORMS[form](campaign)
    page = at("chat", campaign) if form == "conversation" else address
    typed, before = typed | hidden_in(gm_client.get(page)), rows.count()

    first, second = gm_client.post(address, typed), gm_client.post(address, typed)

    assert rows.count() == before + 1
    assert second.url == first.get("Location", address)
    gm_client.post(address, typed | hidden_in(gm_client.get(page)))
    assert rows.count() == before + 2


def test_two_requests_at_once_create_once(transactional_db, campaign, gm, gm_client):
    address = new_wrap_up(campaign)
    typed, start = WRAP_UP | hidden_in(gm_client.get(address)), threading.Barrier(4)

    def send(_):
        client = Client()
        client.force_login(gm)
        start.wait()
        try:
            return client.post(address, typed).url
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(send, range(4)))) == 1
    assert texts(campaign) == ["We sailed."]


def test_a_refusal_does_not_use_the_key_up(campaign, gm_client):
    address = new_wrap_up(campaign)
    hidden = hidden_in(gm_client.get(address))

    refused = gm_client.post(address, WRAP_UP | hidden | {"title": ""})

    assert hidden_in(refused) == hidden and "We sailed." in refused.text
    assert gm_client.post(address, WRAP_UP | hidden).status_code == 302
    assert texts(campaign) == ["We sailed."]


def test_posts_without_a_key_each_create(campaign, gm_client):
    for _ in range(2):
        gm_client.post(new_wrap_up(campaign), WRAP_UP)
    assert len(texts(campaign)) == 2 and not Submission.objects.exists()


@pytest.fixture
def changed_after_back(campaign, gm_client):
    """The answer to a wrap-up that was saved, gone back to, changed and saved again."""
    address = new_wrap_up(campaign)
    typed = WRAP_UP | hidden_in(gm_client.get(address))
    gm_client.post(address, typed)
    return gm_client.post(address, typed | {"text": "We sank."})


def test_a_form_changed_after_back_is_held_with_its_new_text(campaign, changed_after_back):
    assert changed_after_back.status_code == 409 and texts(campaign) == ["We sailed."]
    assert changed_after_back.context["form"]["text"].value() == "We sank."
    assert re.search("<del>sailed.?</del><ins>sank", changed_after_back.text)


def test_the_change_can_go_into_the_first(campaign, gm_client, changed_after_back):
    address = re.search('formaction="([^"]+)"', guard_in(changed_after_back))[1]
    typed = WRAP_UP | hidden_in(changed_after_back) | {"text": "We sank.", "once": ""}
    gm_client.post(address, typed)
    assert texts(campaign) == ["We sank."]


def test_the_change_can_be_saved_as_well_and_then_once(campaign, gm_client, changed_after_back):
    key = re.search(r'<button[^>]* name="once" value="(\w+)"', guard_in(changed_after_back))[1]
    for _ in range(2):
        gm_client.post(new_wrap_up(campaign), WRAP_UP | {"text": "We sank.", "once": key})
    assert texts(campaign) == ["We sailed.", "We sank."]


def test_a_first_that_was_deleted_is_not_offered_for_changing(campaign, gm_client):
    typed = WRAP_UP | {"once": "key"}
    gm_client.post(new_wrap_up(campaign), typed)
    delete_source(written_sources(campaign).get(), user=None)

    held = gm_client.post(new_wrap_up(campaign), typed | {"text": "We sank."})

    assert "Save this as well" in held.text and "Change the first" not in held.text


def test_a_form_that_stays_on_its_page_is_given_the_next_key(campaign, gm_client):
    address = at("play-log", campaign, 1)
    first = gm_client.post(address, {"line": "Fog.", "once": "key"}, headers=HTMX)
    gm_client.post(address, {"line": "Fog.", "once": "key"}, headers=HTMX)
    gm_client.post(address, {"line": "Fog.", "once": first["X-Next-Key"]}, headers=HTMX)
    assert play_log_of(campaign, 1).text.split() == ["Fog.", "Fog."]


def test_an_upload_is_a_repeat_only_with_the_same_file(campaign, gm_client):
    for name in ("quay.png", "quay.png", "fen.png"):
        file = SimpleUploadedFile(name, picture())
        gm_client.post(at("handouts", campaign), {"file": file, "once": "key"})
    assert sorted(it.title for it in written_sources(campaign)) == ["fen", "quay"]


def test_the_librarys_drop_zone_needs_no_key(campaign, gm_client):
    for _ in range(2):
        file = SimpleUploadedFile("bell.md", b"The bell rings at dusk.")
        gm_client.post(at("upload", campaign), {"file": file})
    assert Source.objects.of(campaign).filter(kind="resource").count() == 1


def test_a_refusal_that_redirects_does_not_use_the_key_up(gm_client):
    file = SimpleUploadedFile("backup.zip", b"no zip")
    gm_client.post(reverse("restore-campaign"), {"file": file, "once": "key"})
    assert not Submission.objects.exists()


def test_a_view_with_no_form_to_show_saves_nothing_when_it_is_held(campaign, gm_client):
    for message in ("Hello", "Hullo"):
        last = gm_client.post(at("send-message", campaign), {"message": message, "once": "key"})
    assert last.status_code == 409 and "Go back" in last.text
    assert Source.objects.of(campaign).filter(kind="conversation").count() == 1


def test_a_tokens_secret_is_shown_once_and_stored_nowhere(campaign, gm_client):
    typed = {"name": "Bot", "reach": "gm", "once": "key"}
    made = gm_client.post(at("tokens", campaign), typed)
    secret = made.context["secret"]

    again = gm_client.post(at("tokens", campaign), typed, follow=True)

    assert hidden_in(made)["once"] != "key" and "saved already" in again.text
    assert secret not in again.text + str(list(Submission.objects.values()))


def test_a_notice_is_shown_only_in_the_form_that_was_sent(gm_client):
    for name in ("Fen", "Fenmarch"):
        page = gm_client.post("/", {"name": name, "language": "en", "once": "key"})
    assert page.text.count("Not saved yet") == page.text.count('name="once" value="key"') == 1


def test_a_key_is_its_senders_own(gm_client, player):
    typed, other = {"name": "Fen", "language": "en", "once": "key"}, Client()
    other.force_login(player)
    assert gm_client.post("/", typed).url != other.post("/", typed).url
