import io

import pytest
from django.contrib.auth.models import Permission
from django.core.management import CommandError, call_command

from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from knowledge.models import Fact, RelationshipType
from knowledge.relationship_types import TypeBook, create_type
from knowledge.relationships import relate
from shards.evidence import add_evidence, evidence_for
from tests.making import found_texts, make_entity, make_shard, reveal


@pytest.fixture
def strays(campaign):
    """Bram is in Kest three times over, each time on other evidence."""
    bram, kest = make_entity(campaign, "Bram").pk, make_entity(campaign, "Kest", "location").pk
    create_type(campaign, name="located_in")
    create_type(campaign, name="harbours")
    for ends in ((bram, "located_at", kest), (bram, "located_in", kest), (kest, "harbours", bram)):
        fact, _ = relate(campaign, *ends)
        add_evidence(campaign, fact.pk, make_shard(campaign).pk, ends[1])


def clean_up(*flags):
    call_command("cleanup_relationship_types", "Saltmarch", "--user", "gm", *flags)


def stray_names(campaign):
    return {type_.name for type_ in RelationshipType.objects.of(campaign).filter(template=False)}


def test_duplicates_collapse_with_their_evidence_and_search_follows(campaign, strays):
    clean_up("--map", "located_in=located_at", "--map", "harbours=located_at:reversed")

    (fact,) = Fact.objects.canon(gm_viewpoint(campaign)).filter(kind="relationship")
    assert len(evidence_for(gm_viewpoint(campaign), [fact.pk])[fact.pk]) == 3
    assert stray_names(campaign) == set()
    assert "Kest harbours Bram." not in found_texts(campaign, "Kest harbours")


def test_a_dry_run_lists_counts_and_suggestions(campaign, strays, capsys):
    clean_up("--dry-run", "--map", "harbours=owns")

    assert "located_in (1 in use) -> located_at" in capsys.readouterr().out
    assert stray_names(campaign) == {"located_in", "harbours"}


@pytest.mark.parametrize("bad", ["harbours=nonsense", "nonsense=owns", "owns=rules", "harbours"])
def test_one_bad_mapping_changes_nothing(campaign, strays, bad):
    with pytest.raises(CommandError):
        clean_up("--map", "located_in=located_at", "--map", bad)
    assert stray_names(campaign) == {"located_in", "harbours"}


def test_without_a_map_it_asks_about_each(campaign, strays, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("nonsense\n\ny\n"))
    clean_up()
    assert stray_names(campaign) == {"harbours"}


@pytest.mark.parametrize("allowed", [True, False])
def test_the_admins_list_of_all_types_merges_for_staff_who_may_change_them(
    campaign, strays, gm, gm_client, allowed
):
    gm.is_staff = True
    gm.save()
    rights = ["view_relationshiptype", *["change_relationshiptype"] * allowed]
    gm.user_permissions.set(Permission.objects.filter(codename__in=rights))
    pk = RelationshipType.objects.of(campaign).get(name="located_in").pk
    form = {"action": "merge_into_templates", "_selected_action": pk, f"type-{pk}": "located_at"}

    gm_client.post("/admin/knowledge/relationshiptype/", form | {"merge": "Merge"})

    assert ("located_in" in stray_names(campaign)) is not allowed


def test_a_gm_who_is_not_staff_cleans_up_from_a_page(campaign, strays, gm_client):
    url = f"/campaigns/{campaign.pk}/settings/relationship-types/cleanup/"
    form = gm_client.get(url).context["form"]
    chosen = {field.name: "located_at" for field in form if field.label == "located_in"}

    gm_client.post(url, chosen)

    assert stray_names(campaign) == {"harbours"}


def test_only_a_type_in_a_templates_own_words_is_preset(campaign, gm_client):
    presets = {"married_to": "", "located_in": "", "created_for": ""}
    presets |= {"is_owned_by": "owns:reversed", "a_member_of": "member_of"}
    for name in presets:
        create_type(campaign, name=name)

    page = gm_client.get(f"/campaigns/{campaign.pk}/settings/relationship-types/cleanup/")

    assert {field.label: field.initial for field in page.context["form"]} == presets
    assert "Nearest: “is located at”" in page.content.decode()


def ties_as_known(campaign):
    gm, party = gm_viewpoint(campaign), party_viewpoint(campaign)
    ties = list(Fact.objects.canon(gm).filter(kind="relationship"))
    evidence, told = evidence_for(gm, [it.pk for it in ties]), set(Fact.objects.canon(party))
    return {it.shard.text: ([e.quote for e in evidence[it.pk]], it in told) for it in ties}


def test_undo_brings_back_the_types_their_duplicates_and_who_knew_which(
    campaign, strays, gm_client
):
    reveal(campaign, [Fact.objects.canon(gm_viewpoint(campaign)).get(type__name="harbours").pk])
    before = ties_as_known(campaign)
    clean_up("--map", "located_in=located_at", "--map", "harbours=located_at:reversed")
    url = f"/campaigns/{campaign.pk}/settings/relationship-types/cleanup/"
    undo = {"cleanup": gm_client.get(url).context["cleanup"].pk}

    gm_client.post(f"{url}undo/", undo)

    assert ties_as_known(campaign) == before
    assert stray_names(campaign) == {"located_in", "harbours"}
    assert TypeBook(campaign).resolve("harbours")[0].name == "harbours"
    assert gm_client.post(f"{url}undo/", undo).status_code == 409


def test_clean_ups_are_undone_from_the_last_to_the_first(campaign, strays):
    before = ties_as_known(campaign)
    clean_up("--map", "located_in=located_at")
    clean_up("--map", "harbours=located_at:reversed")

    clean_up("--undo")
    assert stray_names(campaign) == {"harbours"}
    clean_up("--undo")

    assert ties_as_known(campaign) == before


def test_undo_refuses_to_take_back_what_was_done_since(campaign, strays):
    clean_up("--map", "harbours=owns")
    reveal(campaign, [Fact.objects.canon(gm_viewpoint(campaign)).get(type__name="owns").pk])

    with pytest.raises(CommandError, match="since"):
        clean_up("--undo")
