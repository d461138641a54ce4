"""One campaign, as format version 1 stored it: in a backup, and in a dump of its database.

That release left retracted words in their source, hid lines added after "That changed", and kept a
file's old text beside its correction. The campaign has each of these.
"""

import json
from pathlib import Path

import pytest

from campaigns.models import Source
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from config.doctor.texts import check_texts
from knowledge.changes.record import changes_of, undo_change
from knowledge.models import Change
from shards.models import Shard
from shards.sources import update_source
from tests.config.instance import Instance
from transfer.backup.restoring import restore_campaign

HERE = Path(__file__).parent
KNOWN_TO_THE_PARTY = [
    "Ada bought a mule. It eats thistles.",
    "An astronomer hoards lenses. Her door is made of glass. She never sleeps.",
    "Herons nest on the wreck.",
    "The ferry has sunk. A crossing costs one penny.",
    "The party crossed the marsh. They slept at the old mill.",
]


@pytest.fixture
def restored(gm):
    with (HERE / "version-1-retcons.zip").open("rb") as file:
        return restore_campaign(file, user=gm)


def canon(campaign, viewpoint=gm_viewpoint):
    return sorted(shard.text for shard in Shard.objects.canon(viewpoint(campaign)))


def mend(campaign):
    for finding in list(check_texts(campaign)):
        finding.repair()


def test_the_doctor_lists_and_mends_what_was_doubled_or_hidden(restored):
    listed = " ".join(finding.text for finding in check_texts(restored))
    assert all(word in listed for word in ("chalice", "can talk", "Herons", "iron", "ghoul"))

    mend(restored)

    assert list(check_texts(restored)) == []
    assert canon(restored, party_viewpoint) == KNOWN_TO_THE_PARTY
    gm_only = ["Retcons", "Salt seals the crypt. The key is lost."]
    assert canon(restored) == sorted([*KNOWN_TO_THE_PARTY, *gm_only])
    written = " ".join(Source.objects.of(restored).values_list("text", flat=True))
    assert not any(word in written for word in ("chalice", "can talk"))


@pytest.mark.parametrize("mended", [False, True])
def test_its_retractions_can_still_be_undone(restored, gm, mended):
    if mended:
        mend(restored)

    for change in changes_of(restored).filter(kind=Change.Kind.RETRACTED)[:2]:
        undo_change(restored, change.pk, user=gm)

    assert [text for text in canon(restored) if "mule" in text or "crypt" in text] == [
        "Ada bought a mule. The mule can talk. It eats thistles.",
        "Salt seals the crypt. A ghoul waits inside. The key is lost.",
    ]


def test_an_edit_before_any_repair_does_not_bring_retracted_words_back(restored, gm):
    source = Source.objects.of(restored).get(title="Left alone after a retraction")

    update_source(source, user=gm, text=f"{source.text}\n\nRain fell.")

    assert [text for text in canon(restored) if "mule" in text or "Rain" in text] == [
        "Ada bought a mule. It eats thistles.",
        "Rain fell.",
    ]


def test_its_database_is_upgraded_and_mended(tmp_path):
    with Instance(tmp_path / "home") as instance:
        instance.output("restore_database", str(HERE / "version-1-retcons.dump"))

        findings = json.loads(instance.run("doctor", "--repair", "--json").stdout)["findings"]
        found = json.loads(instance.output("search", "1", "herons", "--as", "party", "--json"))

    assert {each["verdict"] for each in findings if each["subject"] == "texts"} == {
        "repaired",
        "ok",
    }
    assert found["results"][0]["text"] == "Herons nest on the wreck."
