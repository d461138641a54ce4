import pytest

from campaigns.lifecycle import update_campaign
from campaigns.sources import StaleEdit, access_source
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from shards.evidence import add_evidence, evidence_for
from shards.models import Shard, Status
from shards.placements import datasets_named, reveal_source
from shards.sources import delete_source, update_source
from shards.staging import access_shard
from tests.making import found_texts, make_shard, make_source

HARBOUR = "# Harbour\n\n" + "The drowned bell rings at dusk. " * 8 + "Orsolya tends it.\n\n"
MARSH = "# Marsh\n\n" + "Herons guard the old causeway. " * 9 + "\n\n"


def passages(source, viewpoint=None):
    shards = Shard.objects.canon(viewpoint or gm_viewpoint(source.campaign)).filter(source=source)
    return list(shards.order_by("position"))


def test_an_edit_corrects_one_passage_in_place_and_leaves_the_rest(campaign):
    note = make_source(campaign, HARBOUR + MARSH)
    harbour, marsh = passages(note)

    update_source(note, user=None, text=(HARBOUR + MARSH).replace("Orsolya", "Quillon"))

    after = passages(note)
    assert [shard.pk for shard in after] == [harbour.pk, marsh.pk]
    assert [shard.edition for shard in after] == [harbour.edition + 1, marsh.edition]
    assert found_texts(campaign, "Orsolya") == []


def test_revealing_a_source_covers_later_passages_but_no_secret_block(campaign):
    note = make_source(campaign, HARBOUR + "%%The mayor sank it.%%\n\n")
    reveal_source(note, datasets_named(campaign, ["main"]))

    update_source(note, user=None, text=note.text + MARSH + "## Secrets\n\nThe herons are spies.")

    known = " ".join(shard.text for shard in passages(note, party_viewpoint(campaign)))
    assert "Orsolya" in known
    assert "causeway" in known
    assert "mayor" not in known
    assert "spies" not in known


def test_making_a_revealed_passage_secret_hides_it(campaign):
    note = make_source(campaign, "The mayor sank the bell.")
    reveal_source(note, datasets_named(campaign, ["main"]))

    update_source(note, user=None, text="%%The mayor sank the bell.%%")

    assert passages(note, party_viewpoint(campaign)) == []


def test_rewording_keeps_a_fact_and_flags_its_lost_quote(campaign):
    note = make_source(campaign, HARBOUR)
    fact = make_shard(campaign, "Bell-keeper")
    add_evidence(campaign, fact.pk, passages(note)[0].pk, "Orsolya tends it.")

    update_source(note, user=None, text=HARBOUR.replace("Orsolya tends it.", "It has a keeper."))

    kept = access_shard(campaign, fact.pk)
    assert (kept.status, kept.content.flags) == (Status.APPROVED, ["quote_gone"])
    assert [row.quote for row in evidence_for(gm_viewpoint(campaign), [fact.pk])[fact.pk]] == [""]


def test_deleting_a_source_sends_its_facts_back_to_review(campaign):
    note = make_source(campaign, HARBOUR)
    fact = make_shard(campaign, "Bell-keeper")
    add_evidence(campaign, fact.pk, passages(note)[0].pk, "Orsolya tends it.")

    delete_source(note, user=None)

    assert found_texts(campaign, "drowned") == []
    assert access_shard(campaign, fact.pk).status == Status.STAGING


def test_a_save_based_on_an_older_version_is_refused(campaign):
    note = make_source(campaign, "First.")
    update_source(note, user=None, text="From one tab.", based_on=1)

    with pytest.raises(StaleEdit):
        update_source(note, user=None, text="From another.", based_on=1)


def test_editing_a_passage_edits_its_source(api, campaign):
    note = make_source(campaign, "Orsolya tends the bell.")

    api.patch(f"/shards/{passages(note)[0].pk}", text="Nobody does.")

    assert access_source(campaign, note.pk).text == "Nobody does."
    assert [shard.text for shard in passages(note)] == ["Nobody does."]


def test_the_campaigns_title_and_description_are_canon(campaign):
    update_campaign(campaign, name="Brinewick", description="Smugglers and eels.")

    assert found_texts(campaign, "eels") == ["Smugglers and eels."]
    assert found_texts(campaign, "Brinewick") == ["Brinewick"]
    assert found_texts(campaign, "Saltmarch") == []


@pytest.mark.parametrize("quote", ["Orsolya tneds it.", "Orsolya tneds"])
def test_a_quote_follows_the_mending_of_its_typo(campaign, quote):
    note = make_source(campaign, HARBOUR.replace("tends", "tneds"))
    fact = make_shard(campaign, "Bell-keeper")
    add_evidence(campaign, fact.pk, passages(note)[0].pk, quote)

    update_source(note, user=None, text=HARBOUR)

    (evidence,) = evidence_for(gm_viewpoint(campaign), [fact.pk])[fact.pk]
    assert (evidence.quote, access_shard(campaign, fact.pk).content.flags) == (
        "Orsolya tends it.",
        [],
    )
