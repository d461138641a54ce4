"""A corrected file, note or vault, before and after the GM approves it."""

import io
import zipfile

import pytest

from campaigns.models import Source
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from shards.evidence import add_evidence, evidence_for
from shards.models import Shard, Status
from shards.review import approve_shards, undo_decisions
from shards.sources import update_source
from shards.staging import access_shard, staging_shards
from tests.files import make_pdf
from tests.making import make_shard, reveal

BELL = "The drowned bell rings at dusk."
KEEPER = "Orsolya tends it with a silver hook."
SPY = "The mayor pays her to listen."
MARSH = "# Marsh\n\nHerons guard the old causeway, and let nobody pass after dark.\n\n"


def book(*sentences):
    return f"# Harbour\n\n{' '.join(sentences)}\n\n{MARSH}"


def vault(**notes):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, text in notes.items():
            archive.writestr(f"{name}.md", text)
    return data.getvalue()


FORMS = {
    "note": lambda text: ("book.md", text),
    "pdf": lambda text: ("book.pdf", make_pdf(text)),
    "vault": lambda text: ("vault.zip", vault(Coast=text, Inn="The Kettle has four rooms to let.")),
}


@pytest.fixture(params=["note", "vault"])
def upload(request, api):
    return lambda text, **options: api.upload(*FORMS[request.param](text), **options)


def read(campaign, viewpoint=gm_viewpoint):
    shards = Shard.objects.canon(viewpoint(campaign)).order_by("source", "position")
    return " ".join(" ".join(shard.text for shard in shards).split())


def holding(campaign, words):
    return Shard.objects.canon(gm_viewpoint(campaign)).get(content__text__contains=words)


def approve_all(campaign, gm):
    return approve_shards(campaign, [shard.pk for shard in staging_shards(campaign)], gm=gm)


@pytest.mark.parametrize("form", FORMS)
def test_an_approved_correction_replaces_its_passage_for_those_who_knew_it(api, campaign, gm, form):
    def upload(text, **options):
        api.upload(*FORMS[form](text), **options)

    upload(book(BELL, KEEPER), approve="true")
    old, fact = holding(campaign, "drowned"), make_shard(campaign, "It is a curfew.")
    reveal(campaign, [old.pk])
    add_evidence(campaign, fact.pk, old.pk, BELL)

    upload(book(BELL, KEEPER.replace("silver", "copper")))

    (waiting,) = api.get("/autorag/staged")["shards"]
    assert waiting["metadata"]["replacesId"] == str(old.pk)
    assert "copper" not in read(campaign)
    done = approve_all(campaign, gm)
    assert "silver" not in read(campaign)
    assert read(campaign, party_viewpoint) == f"{BELL} Orsolya tends it with a copper hook."
    (evidence,) = evidence_for(gm_viewpoint(campaign), [fact.pk])[fact.pk]
    assert (evidence.passage_id, evidence.quote) == (int(waiting["id"]), BELL)

    undo_decisions(campaign, done.batch, gm=gm)
    assert read(campaign, party_viewpoint) == f"{BELL} {KEEPER}"
    assert [shard.pk for shard in staging_shards(campaign)] == [int(waiting["id"])]
    assert access_shard(campaign, fact.pk).status == Status.APPROVED


def test_a_correction_is_reviewed_as_a_difference(gm_client, campaign, upload):
    upload(book(BELL, KEEPER), approve="true")
    upload(book(BELL, KEEPER.replace("silver", "copper")))

    for address in ("/review/", staging_shards(campaign).get().get_absolute_url()):
        page = gm_client.get(address).text
        assert "silver</del>" in page
        assert "copper</ins>" in page


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize(
    ("now", "left"), [(f"{BELL} %%{SPY}%%", BELL), (f"%%{BELL} {SPY}%%", "")], ids=["part", "all"]
)
def test_what_a_new_version_wraps_as_secret_is_hidden(campaign, gm, upload, trusted, now, left):
    upload(book(BELL, SPY), approve="true")
    passage, logged = holding(campaign, "drowned"), make_shard(campaign, SPY)
    add_evidence(campaign, logged.pk, passage.pk, SPY)
    reveal(campaign, [passage.pk, logged.pk])

    upload(book(now), **({"approve": "true"} if trusted else {}))
    approve_all(campaign, gm)

    assert read(campaign, party_viewpoint) == (left or "Harbour")
    assert read(campaign).count("drowned") == 1


def test_a_rejected_correction_leaves_canon_alone_and_is_not_asked_again(api, campaign, upload):
    upload(book(BELL, KEEPER), approve="true")
    corrected = book(BELL, KEEPER.replace("silver", "copper"))
    upload(corrected)
    api.post("/autorag/reject", shardIds=[str(staging_shards(campaign).get().pk)], reason="No")

    upload(corrected + "# Crypt\n\nSalt has sealed its door for a century.")

    assert [shard.title for shard in staging_shards(campaign)] == ["Crypt"]
    assert "silver" in read(campaign)


@pytest.mark.parametrize("trusted", [False, True])
@pytest.mark.parametrize("how", ["edit", "retract"])
def test_a_new_version_keeps_what_the_gm_did_to_other_sentences(
    api, campaign, gm, upload, how, trusted
):
    upload(book(BELL, KEEPER, SPY), approve="true")
    passage = holding(campaign, "drowned").pk
    if how == "edit":
        api.patch(f"/shards/{passage}", text=f"{BELL} {KEEPER} Nobody pays her to listen.")
    else:
        api.post(f"/shards/{passage}/retract", sentences=[SPY])

    newer = book(BELL.replace("dusk", "dawn"), KEEPER, SPY)
    upload(newer, **({"approve": "true"} if trusted else {}))
    approve_all(campaign, gm)

    now = read(campaign)
    assert ("dawn" in now, "dusk" in now, "mayor" in now) == (True, False, False)
    assert ("Nobody pays" in now) == (how == "edit")


def test_the_gms_edit_of_the_same_sentence_is_not_replaced_in_bulk(api, campaign, upload):
    first = upload(book(BELL, KEEPER), approve="true")
    passage = holding(campaign, "drowned")
    api.patch(f"/shards/{passage.pk}", text=passage.text.replace("silver", "golden"))

    upload(book(BELL, KEEPER.replace("silver", "copper")), approve="true")
    api.post("/autorag/approve", resourceId=first["id"])

    assert ("golden" in read(campaign), "copper" in read(campaign)) == (True, False)


def test_editing_a_note_does_not_approve_the_correction_that_waits_in_it(api, campaign, gm):
    api.upload(*FORMS["vault"](book(BELL, KEEPER, SPY)), approve="true")
    api.upload(*FORMS["vault"](book(BELL, KEEPER.replace("silver", "copper"), SPY)))
    note = Source.objects.of(campaign).get(title="Coast")

    update_source(note, user=gm, text=note.text.replace(SPY, ""))

    assert ("silver" in read(campaign), "mayor" in read(campaign)) == (True, False)
    approve_all(campaign, gm)
    assert holding(campaign, "drowned").text == f"{BELL} Orsolya tends it with a copper hook."


def test_an_approved_correction_replaces_the_facts_that_a_note_states(api, campaign, gm):
    def mira(age, looks):
        note = f"---\ntype: npc\nage: {age}\n---\nMira is a {looks} smuggler from the coast."
        return "vault.zip", vault(Mira=note, Inn="The Kettle has four rooms to let.")

    api.upload(*mira(40, "tall"), approve="true")
    api.upload(*mira(41, "short"))
    approve_all(campaign, gm)

    now = read(campaign)
    assert all(words in now for words in ("41", "short"))
    assert not any(words in now for words in ("40", "tall"))


def test_a_correction_is_not_held_as_a_conflict_with_the_text_that_it_replaces(api, campaign):
    rules = "# House rules\n\nA short rest takes {} minutes. Nobody rests twice in a day."
    first = api.upload("rules.md", rules.format(10), approve="true")
    api.upload("rules.md", rules.format(30))

    assert api.post("/autorag/approve", resourceId=first["id"])["leftCount"] == 0
    assert ("30" in read(campaign), "10" in read(campaign)) == (True, False)
