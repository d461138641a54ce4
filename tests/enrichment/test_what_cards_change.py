import pytest
from django.urls import reverse

from campaigns.models import Source
from campaigns.viewpoints import gm_viewpoint, party_of, party_viewpoint
from enrichment.findings import PARTY, Named
from knowledge.directory import directory_of
from knowledge.facts import add_log_entry
from knowledge.models import Fact, RelationshipType
from knowledge.relationships import relate
from knowledge.scenes.cast import set_in_party
from tests.enrichment.findings import event, found, suggest, tie
from tests.making import found_texts, make_entity, make_source, reveal

PELL, MAYOR = Named("Pell", "character"), Named("Mayor Orrin", "character")
LAMP = Named("Tide Lamp", "item")


@pytest.fixture
def page_of(api, campaign):
    def page_of(name, query=""):
        (known,) = directory_of(gm_viewpoint(campaign)).named(name)
        return api.get(f"/entities/{known.id}?{query}")

    return page_of


@pytest.fixture
def accept(api, waiting):
    def accept(kind, **body):
        return api.post("/triage/accept", ids=[it["id"] for it in waiting(kind)], **body)

    return accept


def texts(listed):
    return [it["text"] for it in listed]


def names(viewpoint):
    return sorted(known.name for known in directory_of(viewpoint))


def test_an_entry_is_stored_once_and_is_in_the_log_of_all_whom_it_concerns(
    api, campaign, accept, page_of
):
    suggest(campaign, event("Oda", "Oda bribed Pell.", others=(PELL,)), session=2)

    decided = accept("log_entry", datasets=["main"])

    assert Fact.objects.canon(gm_viewpoint(campaign)).filter(kind="log_entry").count() == 1
    for view in ("", "viewpoint=party"):
        assert texts(page_of("Pell", view)["log"]) == ["Oda bribed Pell."]
    assert page_of("Pell", "asOfSession=1")["log"] == []
    api.post("/triage/undo", batch=decided["batch"])
    assert names(gm_viewpoint(campaign)) == []


def test_an_entry_does_not_tell_players_whom_it_concerns_without_naming(campaign, accept, page_of):
    make_entity(campaign, MAYOR.name)
    reveal(campaign, page_of(MAYOR.name)["nameShardIds"])
    suggest(campaign, event("Oda", "Oda chased a masked man.", others=(MAYOR, PELL)), session=2)

    accept("log_entry", datasets=["main"])

    assert len(page_of(MAYOR.name)["log"]) == 1
    assert page_of(MAYOR.name, "viewpoint=party")["log"] == []
    assert page_of("Oda", "viewpoint=party")["log"][0]["others"] == []
    assert names(party_viewpoint(campaign)) == [MAYOR.name, "Oda"]


def test_an_entry_outlives_its_subject_and_a_dismissed_bystander(
    api, campaign, accept, waiting, page_of
):
    entry = event("Oda", "Oda bribed Pell and Nib.", others=(Named("Nib"), PELL))
    suggest(campaign, entry, found("entity", "Nib", "", quote=entry.text))
    api.post(f"/suggestions/{waiting('entity')[0]['id']}/dismiss")
    accept("log_entry")

    api.delete(f"/entities/{page_of('Oda')['id']}")

    assert names(gm_viewpoint(campaign)) == ["Pell"]
    assert texts(page_of("Pell")["log"]) == [entry.text]


def test_a_corrected_entry_moves_to_the_log_of_whom_it_names_now(api, campaign, accept, page_of):
    make_entity(campaign, "Nib")
    source = suggest(campaign, event("Oda", "Oda bribed Pell.", others=(PELL,)))
    accept("log_entry")
    api.patch(f"/sources/{source.pk}", text="Oda bribed Nib.")

    decided = accept("log_entry")

    assert (page_of("Pell")["log"], texts(page_of("Nib")["log"])) == ([], ["Oda bribed Nib."])
    api.post("/triage/undo", batch=decided["batch"])
    assert (page_of("Nib")["log"], texts(page_of("Pell")["log"])) == ([], ["Oda bribed Pell."])


def test_rewriting_a_death_offers_to_take_the_status_back(api, campaign, accept, page_of):
    make_entity(campaign, "Pell")
    source = suggest(campaign, event("Pell", "Pell drowned at dusk.", status="dead"), session=1)
    accept("log_entry")
    api.patch(f"/sources/{source.pk}", text="Pell escaped at dusk.")

    accept("description")

    assert page_of("Pell")["status"] is None


def test_a_bystander_follows_their_corrected_name(api, campaign, waiting):
    entry = event("Oda", "Oda bribed Pell.", others=(PELL,))
    suggest(campaign, entry, found("entity", PELL, "", quote=entry.text))

    api.post(f"/suggestions/{waiting('entity')[0]['id']}/accept", name="Oswin Pell")

    assert waiting("log_entry")[0]["others"] == ["Oswin Pell"]


def test_a_death_sets_the_status_as_of_its_session(api, campaign, accept, waiting, page_of):
    make_entity(campaign, "Pell")
    suggest(campaign, event("Pell", "Pell drowned.", status="dead"), session=3)
    assert waiting("log_entry")[0]["status"] == "dead"

    decided = accept("log_entry", datasets=["main"])

    views = ("asOfSession=2", "asOfSession=3", "viewpoint=party")
    assert [page_of("Pell", view)["status"] for view in views] == [None, "dead", "dead"]
    api.post("/triage/undo", batch=decided["batch"])
    assert (page_of("Pell")["status"], names(party_viewpoint(campaign))) == (None, [])


def test_two_deaths_in_one_sentence_are_two_cards_and_one_entry(campaign, accept, page_of):
    said, nib = "Oda drowned Pell and Nib.", Named("Nib", "character")
    suggest(
        campaign,
        event("Oda", said, others=(PELL, nib)),
        *(event(victim, said, status="dead") for victim in (PELL, nib)),
        session=1,
    )

    assert accept("log_entry")["count"] == 2

    pages = [page_of(name) for name in ("Oda", "Pell", "Nib")]
    assert [it["status"] for it in pages] == [None, "dead", "dead"]
    assert [texts(it["log"]) for it in pages] == [[said]] * 3


def test_what_a_secret_passage_changes_is_secret_too(campaign, accept):
    suggest(
        campaign,
        event("Pell", "Pell drowned.", status="dead", secret=True),
        event(LAMP, "Pell hid the Tide Lamp.", holder=PELL, secret=True),
        event("Pell", "Who paid Pell?", opens_hook=True, secret=True),
    )

    accept("log_entry")

    assert not Fact.objects.canon(gm_viewpoint(campaign)).filter(shard__secret=False).exists()
    assert Source.objects.of(campaign).get(note_type="plot_hook").text.startswith("> [!secret]")


def test_a_new_holder_replaces_the_former_one_for_those_who_are_told(
    api, campaign, accept, page_of
):
    pell, lamp = make_entity(campaign, "Pell").pk, make_entity(campaign, LAMP.name, "item").pk
    reveal(campaign, [relate(campaign, pell, "owns", lamp, label="his heirloom")[0].pk])
    suggest(campaign, event(LAMP, "Oda stole the Tide Lamp.", holder=Named("Oda")), session=2)

    decided = accept("log_entry")

    def holders(view=""):
        return texts(page_of(LAMP.name, view)["relationships"])

    before = ["Pell owns Tide Lamp (his heirloom)."]
    assert holders() == ["Tide Lamp is owned by Oda."]
    assert holders("asOfSession=1") == holders("viewpoint=party") == before
    assert texts(page_of("Oda")["log"]) == ["Oda stole the Tide Lamp."]
    api.post("/triage/undo", batch=decided["batch"])
    assert holders() == before
    accept("log_entry")
    assert relate(campaign, pell, "owns", lamp)[1], "The former holder can have it again"


def test_a_promise_becomes_a_hook_that_a_later_card_resolves(api, campaign, accept):
    hooks = Source.objects.of(campaign).filter(note_type="plot_hook")
    suggest(campaign, event("Oda", "Oda swore to find the pony.", opens_hook=True), session=1)
    api.post("/triage/undo", batch=accept("log_entry")["batch"])
    assert not hooks.exists()
    accept("log_entry")
    hook = hooks.get()
    assert (hook.text, hook.session.number) == ("Oda swore to find the pony.", 1)
    suggest(campaign, event("Oda", "Oda rode home at dusk.", resolves=hook.pk), session=2)

    decided = accept("log_entry")

    assert hooks.get().resolved
    api.post("/triage/undo", batch=decided["batch"])
    assert not hooks.get().resolved


def test_what_an_entry_changes_can_be_edited_away_or_in(api, campaign, waiting, page_of):
    suggest(campaign, event("Pell", "Pell sank.", status="dead", others=(MAYOR,)), session=1)
    path = f"/suggestions/{waiting('log_entry')[0]['id']}/accept"
    note = make_source(campaign, "")
    api.post(path, status=400, holder="Pell")
    api.post(path, status=404, resolves=str(note.pk))

    api.client.post(api.base + path, {"status": "", "others": ["Oda"]}, "application/json")

    assert names(gm_viewpoint(campaign)) == ["Oda", "Pell"]
    assert page_of("Pell")["status"] is None


def test_a_label_shows_on_both_pages_and_in_search_and_can_be_corrected(
    api, campaign, gm_client, accept, page_of
):
    suggest(campaign, tie("Torvald", "owns", "Biscuit", label="his pony"))
    accept("relationship")

    said = "Torvald owns Biscuit (his pony)."
    assert said in found_texts(campaign, "pony")
    for name in ("Torvald", "Biscuit"):
        (stored,) = page_of(name)["relationships"]
        assert (stored["text"], stored["label"], stored["type"]) == (said, "his pony", "owns")
        (known,) = directory_of(gm_viewpoint(campaign)).named(name)
        assert "(his pony)" in gm_client.get(known.get_absolute_url()).text
    api.patch(f"/relationships/{stored['id']}", label="his [[Secret Plan|mule]]")
    assert "Torvald owns Biscuit (his mule)." in found_texts(campaign, "mule")


def test_a_label_and_an_entrys_others_are_edited_on_the_page(campaign, gm_client, page_of):
    oda, pell = (make_entity(campaign, name).pk for name in ("Oda", "Pell"))
    facts = relate(campaign, oda, "knows", pell)[0], add_log_entry(campaign, oda, "She sang.")
    tie_form, entry_form = (reverse("fact-edit", args=[campaign.pk, it.pk]) for it in facts)

    gm_client.post(tie_form, {"label": "from school"})
    refused = gm_client.post(entry_form, {"value": "She sang.", "others": "Nobody"})
    gm_client.post(entry_form, {"value": "She sang.", "others": "pell;"})

    assert "No page is called Nobody." in refused.text
    assert texts(page_of("Pell")["relationships"]) == ["Oda knows Pell (from school)."]
    assert texts(page_of("Pell")["log"]) == ["She sang."]


def test_a_phrase_is_a_label_until_it_recurs_and_then_may_become_a_type(
    api, campaign, accept, waiting
):
    suggest(campaign, tie("Oda", "mentors", "Pell"), tie("Oda", "owes_money_to", "Pell"), session=1)
    assert waiting("relationship_type") == []
    accept("relationship")

    def stored():
        return sorted(texts(api.get("/relationships")["relationships"]))

    labelled = [f"Oda is connected to Pell ({it})." for it in ("mentors", "owes money to")]
    assert stored() == labelled
    assert not RelationshipType.objects.of(campaign).filter(template=False).exists()
    suggest(campaign, tie("Oda", "mentors", "Pell"), session=2)
    assert waiting("relationship_type") == []

    suggest(campaign, tie("Maud", "mentors", "Nib"), session=3)
    decided = accept("relationship_type")

    assert stored() == [labelled[1], "Oda mentors Pell."]
    assert texts(waiting("relationship")) == ["Maud mentors Nib."]
    api.post("/triage/undo", batch=decided["batch"])
    assert stored() == labelled
    api.post(f"/suggestions/{waiting('relationship_type')[0]['id']}/map", type="connected_to")
    assert texts(waiting("relationship")) == ["Maud is connected to Nib (mentors)."]


def test_own_words_stay_when_their_phrase_becomes_a_type(campaign, accept, page_of):
    suggest(campaign, tie("Oda", "married_to", "Pell", label="his wife"), session=1)
    accept("relationship")
    suggest(campaign, tie("Maud", "married_to", "Nib"), session=2)

    accept("relationship_type")

    (stored,) = page_of("Oda")["relationships"]
    assert (stored["type"], stored["label"]) == ("married_to", "his wife")


def test_the_partys_page_is_added_once_and_lists_who_is_in_it(api, campaign, accept, page_of):
    oda = make_entity(campaign, "Oda").pk
    set_in_party(campaign, oda, True)
    suggest(campaign, event(PARTY, "The party ran."), session=1)
    accept("log_entry", datasets=["main"])
    assert names(party_viewpoint(campaign)) == ["The party"]
    api.patch(f"/entities/{page_of('The party')['id']}", name="The Lanterns")
    suggest(campaign, tie("Pell", "member_of", PARTY), session=2)

    decided = accept("relationship")

    members = [f"The Lanterns has as a member {name}." for name in ("Oda", "Pell")]
    assert texts(page_of("The Lanterns")["relationships"]) == members
    assert party_of(campaign) == [oda, int(page_of("Pell")["id"])]
    assert names(party_viewpoint(campaign)) == ["The Lanterns"]
    api.post("/triage/undo", batch=decided["batch"])
    assert party_of(campaign) == [oda]


def test_the_card_says_that_a_new_character_will_count_as_one_of_the_party(
    api, campaign, gm_client
):
    api.post("/suggestions", kind="relationship", source="Nib", type="member_of", target="party")
    api.post("/suggestions", kind="entity", name="Nib", entityKind="character")

    page = gm_client.get(reverse("triage", args=[campaign.pk])).text

    assert "Nib will count as one of the party" in page


def test_an_alias_that_would_unmask_is_not_revealed_along_with_others(campaign, accept, page_of):
    mayor = Named(MAYOR.name, "character", id=make_entity(campaign, MAYOR.name).pk)
    reveal(campaign, page_of(MAYOR.name)["nameShardIds"])
    labels = ("orr", "the masked man")
    suggest(
        campaign,
        *(
            found("entity", it, "", quote=f"[[Mayor Orrin|{it}]] ran.", target=mayor)
            for it in labels
        ),
    )

    accept("entity", datasets=["main"])

    assert page_of(MAYOR.name)["aliases"] == list(labels)
    assert page_of(MAYOR.name, "viewpoint=party")["aliases"] == ["orr"]
