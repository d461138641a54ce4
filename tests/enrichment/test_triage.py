import pytest

from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from enrichment.proposing import ImportedTie, propose_ties
from enrichment.rates import acceptance_rates
from knowledge.directory import directory_of
from knowledge.entities import current_fact, set_description
from knowledge.models import Fact, RelationshipType
from shards.models import Evidence, Shard
from tests.enrichment.findings import suggest
from tests.enrichment.findings import tie as found_tie
from tests.making import found_texts, make_entity, make_source, reveal

NOTES = (
    "The party met Ilse Varn, a smuggler. She works for the Ashen Hand. Ilse fears deep water. "
    "Ilse stole the ledger."
)
GROUPS = ["relationship_type", "relationship", "description", "log_entry", "entity"]


def names(campaign):
    return {known.name: known.aliases for known in directory_of(gm_viewpoint(campaign))}


def facts(campaign, kind, **options):
    return list(Fact.objects.canon(gm_viewpoint(campaign), **options).filter(kind=kind))


def tie(api, source, type_, target):
    return api.post("/suggestions", kind="relationship", source=source, type=type_, target=target)


def test_a_wrap_up_fills_the_groups_in_order_with_real_quotes(api, write):
    write(NOTES)

    groups = api.get("/triage")["groups"]

    assert [(it["kind"], it["total"] > 0) for it in groups] == [
        (kind, kind != "relationship_type") for kind in GROUPS
    ]
    assert all(it["quote"] and it["quote"] in NOTES for g in groups for it in g["suggestions"])


def test_accepting_a_fact_creates_its_entities_as_secrets_on_their_passage(
    api, campaign, write, waiting
):
    source = write(NOTES)

    api.post(f"/suggestions/{waiting('relationship')[0]['id']}/accept")

    assert names(campaign) == {"Ilse Varn": ("Ilse",), "Ashen Hand": ()}
    assert waiting("entity") == []
    assert "Ilse Varn works for Ashen Hand." in found_texts(campaign, "Ashen Hand")
    assert not Fact.objects.canon(party_viewpoint(campaign)).exists()
    passage = Shard.objects.canon(gm_viewpoint(campaign)).get(source=source)
    restaged = api.post("/autorag/restage", shardIds=[passage.pk])
    assert "Ilse Varn works for Ashen Hand." in [it["text"] for it in restaged["dependents"]]
    assert (names(campaign), waiting("log_entry")) == ({}, [])


def test_undo_takes_back_all_that_a_bulk_accept_added(api, campaign, write, waiting):
    write(NOTES)
    before = api.get("/triage")
    ids = [it["id"] for kind in GROUPS for it in waiting(kind)]
    decided = api.post("/triage/accept", ids=ids)
    assert [it.value for it in facts(campaign, "description")] == [
        "A smuggler. Ilse fears deep water."
    ]
    assert {rate.accepted == rate.decided > 0 for rate in acceptance_rates(campaign)} == {True}

    api.post("/triage/undo", batch=decided["batch"])

    assert (api.get("/triage"), names(campaign)) == (before, {})
    assert not Evidence.unfiltered.exists()


def test_accepting_can_reveal_and_undo_takes_the_names_back_too(api, campaign, write, waiting):
    make_entity(campaign, "Ashen Hand", "faction")
    write(NOTES)
    party = party_viewpoint(campaign)

    path = f"/suggestions/{waiting('relationship')[0]['id']}/accept"
    decided = api.post(path, datasets=["main"])
    known = {fact.shard.text for fact in Fact.objects.canon(party)}
    api.post("/triage/undo", batch=decided["batch"])

    assert known == {"Ilse Varn works for Ashen Hand.", "Ilse Varn", "Ashen Hand"}
    assert not Fact.objects.canon(party).exists()


def test_undo_refuses_to_delete_what_the_gm_has_built_on(api, campaign):
    suggestion = api.post("/suggestions", kind="entity", name="Bram", entityKind="character")
    decided = api.post(f"/suggestions/{suggestion['id']}/accept")
    (bram,) = directory_of(gm_viewpoint(campaign))
    set_description(campaign, bram.id, "A ferryman.")

    api.post("/triage/undo", status=409, batch=decided["batch"])


def test_a_log_entry_is_dated_to_its_session(api, campaign, write, waiting):
    source = write("Ilse Varn stole the ledger.", session=4)
    source.session.world_date = "3 Thaw"
    source.session.save()

    api.post(f"/suggestions/{waiting('log_entry')[0]['id']}/accept")

    (entry,) = facts(campaign, "log_entry")
    assert (entry.shard.session, entry.world_date) == (4, "3 Thaw")


def test_a_description_is_a_new_secret_version_that_keeps_an_edit_made_since(
    api, campaign, write, waiting
):
    ilse = make_entity(campaign, "Ilse", description="A smuggler.")
    reveal(campaign, [current_fact(campaign, ilse.pk, "description").pk])
    write("Ilse fears deep water.")
    api.post("/suggestions", kind="description", entity="Ilse", text="A retired pirate.")
    set_description(campaign, ilse.pk, "A harbour pilot.")

    for suggestion in sorted(waiting("description"), key=lambda it: int(it["id"])):
        api.post(f"/suggestions/{suggestion['id']}/accept")

    (now,) = facts(campaign, "description")
    assert now.value == "A harbour pilot. Ilse fears deep water. A retired pirate."
    party = Fact.objects.canon(party_viewpoint(campaign)).get(kind="description")
    assert party.value == "A harbour pilot."


def test_what_rests_on_a_secret_passage_is_marked_secret(api, campaign, write, waiting):
    make_entity(campaign, "Ilse", description="A smuggler.")
    write("It rained.\n\n> [!secret]\n> Ilse is a spy. Ilse murdered Oswin Pell.")

    ids = [it["id"] for kind in GROUPS for it in waiting(kind)]
    api.post("/triage/accept", status=409, ids=ids, datasets=["main"])
    api.post("/triage/accept", ids=ids)

    added = Fact.objects.canon(gm_viewpoint(campaign)).exclude(value__in=["Ilse", "A smuggler."])
    assert {(it.kind, it.shard.secret) for it in added} == {
        ("secret", True),
        ("log_entry", True),
        ("status", True),
        ("name", True),
    }


@pytest.mark.parametrize("decision", [None, "accept", "dismiss"])
def test_nothing_is_suggested_twice_in_the_same_words(api, write, waiting, decision):
    write(NOTES)
    if decision:
        api.post(f"/triage/{decision}", ids=[it["id"] for kind in GROUPS for it in waiting(kind)])
    before = api.get("/triage")

    write(
        "The Ashen Hand employs Ilse Varn. Ilse fears *deep* water! Ilse stole  the ledger",
        session=2,
    )

    assert api.get("/triage") == before


def test_a_short_name_is_offered_as_an_alias(api, campaign, write, waiting):
    make_entity(campaign, "Sherlock Holmes")
    write("Holmes discovered a glove.")
    (alias,) = waiting("entity")

    api.post(f"/suggestions/{alias['id']}/accept")

    assert names(campaign) == {"Sherlock Holmes": ("Holmes",)}


def test_facts_follow_a_newcomers_corrected_name(api, campaign, write, waiting):
    write("Ilse Varn stole the ledger.")

    api.post(f"/suggestions/{waiting('entity')[0]['id']}/accept", name="Ilsa Varne")
    api.post(f"/suggestions/{waiting('log_entry')[0]['id']}/accept", text="She took the ledger.")

    assert list(names(campaign)) == ["Ilsa Varne"]
    assert [it.value for it in facts(campaign, "log_entry")] == ["She took the ledger."]
    assert api.post("/suggestions", kind="entity", name="Ilse Varn")["status"] == "accepted"


def test_an_inverse_is_turned_round_and_needs_no_new_type(api, waiting):
    made = tie(api, "The Gull", "owned_by", "Bram")

    assert (made["source"], made["type"], made["target"]) == ("Bram", "owns", "The Gull")
    assert waiting("relationship_type") == []
    assert tie(api, "Bram", "owns", "the Gull")["id"] == made["id"]


def test_relationships_are_locked_until_a_new_type_is_mapped(api, campaign, waiting):
    plain = tie(api, "Bram", "located_at", "Kest")
    tie(api, "Kest", "harbours", "Bram")
    tie(api, "Kest", "harbours", "Ilse")
    (proposed,) = waiting("relationship_type")
    assert (proposed["uses"], api.get("/triage")["groups"][1]["locked"]) == (2, True)
    api.post(f"/suggestions/{plain['id']}/accept", status=409)
    api.post(f"/suggestions/{proposed['id']}/map", status=400, type="nonsense")

    mapped = api.post(f"/suggestions/{proposed['id']}/map", type="located_at", reversed=True)

    tie(api, "Kest", "harbours", "Maud")
    assert [(it["source"], it["type"]) for it in waiting("relationship")] == [
        (name, "located_at") for name in ("Bram", "Ilse", "Maud")
    ]
    assert RelationshipType.objects.of(campaign).count() == 14
    api.post("/triage/undo", batch=mapped["batch"])
    assert waiting("relationship_type")[0]["uses"] == 2


def test_a_type_that_a_sub_agent_needs_waits_only_as_long_as_its_uses(campaign, write, waiting):
    source = suggest(campaign, *(found_tie(it, "sibling_of", "Pell") for it in ("Ilse", "Maud")))
    assert [(it["name"], it["uses"]) for it in waiting("relationship_type")] == [("sibling_of", 2)]

    write("It rained.", source)

    assert waiting("relationship_type") == []


def test_accepting_a_type_creates_it_and_dismissing_one_dismisses_its_uses(api, campaign, waiting):
    kept = tie(api, "Bram", "mentors", "Ilse")
    tie(api, "Bram", "waved_at", "Ilse")
    mentors, waved_at = waiting("relationship_type")

    api.post(f"/suggestions/{mentors['id']}/accept", name="teaches", inverseName="studies_under")
    assert api.post(f"/suggestions/{waved_at['id']}/dismiss")["count"] == 2

    assert tie(api, "Maud", "waved_at", "Ilse")["status"] == "dismissed"
    assert [(it["id"], it["type"]) for it in waiting("relationship")] == [(kept["id"], "teaches")]
    api.post(f"/suggestions/{kept['id']}/accept")
    assert "Bram teaches Ilse." in found_texts(campaign, "teaches")


@pytest.mark.parametrize("with_meaning", [True, False])
@pytest.mark.parametrize("stray", ["located_in", "operates_in", "base_of_operations_for"])
def test_similar_types_offer_located_at(api, waiting, request, settings, stray, with_meaning):
    if with_meaning:
        request.getfixturevalue("embedding_model")
    else:
        settings.CANONKEEP_EMBEDDING_MODEL = "./no-such-folder"
    tie(api, "Bram", stray, "Kest")

    similar = waiting("relationship_type")[0]["similarTypes"]

    assert len(similar) == 3
    assert "located_at" in similar


def test_an_imported_relationship_shows_once_its_ends_are_canon(api, campaign, waiting):
    ends = [(make_entity(campaign, n, status="staging").pk, n) for n in ("Bram", "Ilse")]
    note = make_source(campaign, "")
    propose_ties(campaign, [ImportedTie(ends[0], "has mentor", ends[1], note, "mentor: Ilse")])
    assert waiting("relationship") == []

    api.post("/autorag/approve", shardIds=[it["id"] for it in api.get("/autorag/staged")["shards"]])

    assert [it["label"] for it in waiting("relationship")] == ["has mentor"]


@pytest.mark.parametrize(
    "body",
    [
        {"kind": "poem"},
        {"kind": "entity", "name": " "},
        {"kind": "entity", "name": "x" * 300},
        {"kind": "entity", "name": "Bram", "entityKind": "dragon"},
        {"kind": "log_entry", "entity": "Bram"},
        {"kind": "relationship", "source": "Bram", "type": "knows", "target": "bram"},
        {"kind": "relationship", "source": "Bram", "type": "?", "target": "Ilse"},
    ],
)
def test_a_bad_proposal_is_refused(api, body):
    api.post("/suggestions", status=400, **body)


def test_deciding_twice_is_harmless_but_not_both_ways(api, campaign):
    path = f"/suggestions/{api.post('/suggestions', kind='entity', name='Bram')['id']}"
    api.post(f"{path}/accept")
    api.post(f"{path}/accept")
    api.post(f"{path}/dismiss", status=409)
    api.post("/suggestions/0/accept", status=404)
    assert list(names(campaign)) == ["Bram"]


def test_retracting_a_sentence_takes_only_its_own_suggestions(api, campaign, write, waiting):
    make_entity(campaign, "Ilse")
    make_entity(campaign, "Odo")
    make_entity(campaign, "Marta")
    source = write("Ilse works for Odo. Marta works for Odo.")
    passage = Shard.objects.canon(gm_viewpoint(campaign)).get(source=source)

    def quotes():
        return sorted(it["quote"] for it in waiting("relationship"))

    change = api.post(f"/shards/{passage.pk}/retract", sentences=["Ilse works for Odo."])
    assert quotes() == ["Marta works for Odo."]

    api.post(f"/changes/{change['changeId']}/undo")
    assert quotes() == ["Ilse works for Odo.", "Marta works for Odo."]
