"""A written source and its canon say the same, after a retraction, a change and any later edit."""

import datetime

import pytest

from campaigns.sessions import access_session, describe_session
from campaigns.sources import access_source, revisions_of
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.changes.changing import change_shard
from knowledge.changes.record import undo_change
from knowledge.changes.retracting import retract_shard
from knowledge.facts import access_fact, add_log_entry
from knowledge.models import Scene
from prose.plain import plain_text
from shards.models import Shard
from shards.placements import datasets_named, reveal_source
from shards.sources import update_source
from tests.making import finish_jobs, make_entity, make_shard, make_source, reveal

BELL, TAM, FARE = "The bell rang.", "Tam rowed the ferry.", "It cost a penny."


def read(source, viewpoint=gm_viewpoint):
    shards = Shard.objects.canon(viewpoint(source.campaign)).filter(source=source)
    texts = (plain_text(shard.text) for shard in shards.order_by("position", "id"))
    return " ".join(" ".join(texts).split())


def holding(source, words):
    canon = Shard.objects.canon(gm_viewpoint(source.campaign)).filter(source=source)
    return canon.get(content__text__contains=words)


def written(source):
    return access_source(source.campaign, source.pk).text


def revealed(campaign, text):
    source = make_source(campaign, text, kind="session_wrap_up", session=1)
    reveal_source(source, datasets_named(campaign, ["main"]))
    return source


def retract(source, sentence):
    shard = holding(source, sentence)
    return retract_shard(source.campaign, shard.pk, user=None, only=[sentence])


@pytest.mark.parametrize(
    ("text", "left"),
    [
        (f"{BELL} {TAM} {FARE}", f"{BELL} {FARE}"),
        (f"- {BELL}\n- {TAM} {FARE}", f"- {BELL}\n- {FARE}"),
        (f"> {BELL}\n> {TAM}\n\n{FARE}", f"> {BELL}\n\n{FARE}"),
        (f"{BELL} Tam %%a spy%% rowed the ferry.\n\n{FARE}", f"{BELL} %%a spy%%\n\n{FARE}"),
        (f"{BELL}\n\n%%{TAM}%%\n\n{FARE}", f"{BELL}\n\n{FARE}"),
        (f"# One\n\n{BELL} {FARE}\n\n# Two\n\n{TAM}", f"# One\n\n{BELL} {FARE}\n\n# Two"),
    ],
)
def test_a_retraction_takes_the_words_out_of_the_source_and_keeps_them_in_its_history(
    campaign, text, left
):
    source = revealed(campaign, text)
    before = read(source), read(source, party_viewpoint)

    change = retract(source, TAM)

    assert written(source) == left
    assert revisions_of(source).last().text == text
    update_source(source, user=None, text=left.replace("penny", "groat"))
    assert "Tam" not in read(source)
    assert read(source, party_viewpoint).count(BELL) == 1
    undo_change(campaign, change.pk, user=None)
    assert written(source) == text.replace("penny", "groat")
    after = read(source), read(source, party_viewpoint)
    assert after == tuple(each.replace("penny", "groat") for each in before)


def test_retracting_the_sentence_with_a_secrets_label_leaves_the_rest_secret(campaign):
    source = revealed(campaign, f"{BELL}\n\n**Secret:** {TAM} {FARE}")

    retract_shard(campaign, holding(source, TAM).pk, user=None, only=[f"**Secret:** {TAM}"])

    assert (read(source), read(source, party_viewpoint)) == (f"{BELL} {FARE}", BELL)


def test_a_retraction_leaves_a_longer_sentence_that_contains_the_words(campaign):
    source = revealed(campaign, f"Nobody says {TAM} {BELL} {TAM}")

    retract(source, TAM)

    assert written(source) == f"Nobody says {TAM} {BELL}"


def test_a_changed_passage_shares_its_other_sentences_with_its_new_version(api, campaign):
    source = revealed(campaign, f"{BELL} {TAM} {FARE}")
    _, new = change_shard(
        campaign, holding(source, TAM).pk, f"{BELL} Ada sails now. {FARE}", user=None, session=2
    )

    update_source(source, user=None, text=f"The bell tolled. {TAM} {FARE}\n\nFog came.")
    api.patch(f"/shards/{new.pk}", text="The bell tolled. Ada sails now. It cost a groat.")

    assert read(source) == "The bell tolled. Ada sails now. It cost a groat. Fog came."
    assert read(source, party_viewpoint) == f"The bell tolled. {TAM} It cost a groat. Fog came."
    retract(source, "The bell tolled.")
    assert "bell" not in read(source) + read(source, party_viewpoint) + written(source)


def test_a_paragraph_added_to_a_passage_that_was_revealed_alone_is_not_told(campaign):
    source = make_source(campaign, BELL)
    reveal(campaign, [holding(source, BELL).pk])

    update_source(source, user=None, text=f"{BELL} {FARE}\n\n{TAM}")

    assert read(source, party_viewpoint) == f"{BELL} {FARE}"


def test_a_sentence_wrapped_as_secret_in_a_shard_with_no_text_of_its_own_is_hidden(api, campaign):
    shard = make_shard(campaign, f"{BELL} {TAM}")
    reveal(campaign, [shard.pk])

    api.patch(f"/shards/{shard.pk}", text=f"{BELL} %%{TAM}%%")

    assert [hit["text"] for hit in api.search("ferry")] == [TAM]
    assert api.search("ferry", viewpoint="party") == []


def test_correcting_a_sessions_dates_reaches_its_log_entries_but_not_their_own_dates(campaign):
    make_source(campaign, BELL, kind="session_wrap_up", session=1)
    first, second = datetime.date(2031, 3, 9), datetime.date(2031, 3, 10)
    describe_session(access_session(campaign, 1), title="", date=first, world_date="3 Thaw")
    tam = make_entity(campaign, "Tam").pk
    entries = [
        add_log_entry(campaign, tam, TAM, session=number, date=first, world_date=world_date)
        for number, world_date in ((1, "3 Thaw"), (1, "Long ago"), (2, "3 Thaw"))
    ]

    describe_session(access_session(campaign, 1), title="", date=second, world_date="4 Thaw")

    assert [access_fact(campaign, entry.pk).shard.title for entry in entries] == [
        "Tam (4 Thaw · 10 March 2031)",
        "Tam (Long ago · 10 March 2031)",
        "Tam (3 Thaw · 9 March 2031)",
    ]


@pytest.mark.parametrize("words", [TAM, "Ada saw a knife."])
def test_a_retraction_takes_the_words_out_of_a_scene(api, campaign, words):
    ada = make_entity(campaign, "Ada").pk
    view = f"Fog rose. Ada saw a knife. {FARE}"
    rewrites = [{"character": str(ada), "text": view}]
    api.post("/scenes", narrative=f"{BELL} {TAM}", location="Quay", rewrites=rewrites)
    api.post("/sessions/1/end")
    finish_jobs(campaign)
    scene = Scene.objects.of(campaign).get()

    def texts():
        scene.refresh_from_db()
        return [scene.narrative, scene.source.text, scene.characters.get().view]

    before = texts()
    change = retract(scene.source, words)

    assert texts() == [" ".join(text.replace(words, "").split()) for text in before]
    undo_change(campaign, change.pk, user=None)
    assert texts() == before
