"""Accepting a suggestion for someone tells them its words, and no others."""

import pytest

from campaigns.models import Dataset
from campaigns.moments import end_of
from campaigns.viewpoints import character_viewpoint, gm_viewpoint, party_viewpoint
from knowledge.entities import current_fact
from knowledge.facts import add_version
from knowledge.models import Fact
from tests.making import make_entity, reveal

NEWS = "Ilse fears deep water."


@pytest.fixture
def ilse(campaign):
    return make_entity(campaign, "Ilse", description="A spy for the Duke.").pk


def reads(viewpoint):
    facts = Fact.objects.canon(viewpoint).exclude(kind="name").order_by("pk")
    return [fact.value for fact in facts]


def accept(api, cards, to="main"):
    return api.post("/triage/accept", ids=[it["id"] for it in cards], datasets=[str(to)])


@pytest.mark.parametrize(
    "aside",
    [
        "Don't tell the players: Ilse murdered Bram.",
        "Unbeknownst to the party, Ilse murdered Bram.",
        "## Spoilers\nIlse murdered Bram.",
    ],
)
def test_accepting_all_for_the_party_tells_nothing_that_a_reveal_holds_back(
    api, campaign, ilse, write, waiting, aside
):
    make_entity(campaign, "Bram")
    write(f"Ilse stole the ledger from Bram.\n\n{aside}")
    assert any("murdered" in it["text"] and it["secret"] for it in waiting("log_entry"))

    accept(api, waiting("log_entry"))

    assert reads(party_viewpoint(campaign)) == ["Ilse stole the ledger from Bram."]


@pytest.mark.parametrize("in_one_text", [True, False])
def test_a_fuller_name_in_a_secret_is_not_told_with_an_open_entry(
    api, campaign, ilse, write, waiting, in_one_text
):
    secret, told = "> [!secret]\n> Grell Vexmoor is a lich.", "We met Grell. Grell robbed Ilse."
    for text in [f"{secret}\n\n{told}"] if in_one_text else [secret, told]:
        write(text)

    accept(api, [it for it in waiting("log_entry") if "robbed" in it["text"]])

    known = Fact.objects.canon(party_viewpoint(campaign))
    words = " ".join(f"{it.shard.title} {it.shard.text}" for it in known)
    assert "Grell robbed" in words and "Vexmoor" not in words


def test_the_party_learns_the_sentences_and_not_the_rest(api, campaign, ilse, write, waiting):
    write(f"{NEWS} Ilse wears a red scarf.")
    cards = sorted(waiting("description"), key=lambda it: int(it["id"]))
    news = " ".join(it["text"] for it in cards)

    decided = accept(api, cards)

    assert len(cards) == 2
    assert reads(party_viewpoint(campaign)) == [news]
    assert reads(gm_viewpoint(campaign)) == [f"A spy for the Duke. {news}"]
    assert not Fact.objects.canon(party_viewpoint(campaign), history=True).filter(
        value__contains="Duke"
    )
    api.post("/triage/undo", batch=decided["batch"])
    assert not Fact.objects.canon(party_viewpoint(campaign)).exists()
    assert reads(gm_viewpoint(campaign)) == ["A spy for the Duke."]


def test_everyone_keeps_what_they_knew_and_gains_only_the_news(api, campaign, write, waiting):
    ilse = make_entity(campaign, "Ilse", description="A pilot.").pk
    tam, odo = (make_entity(campaign, name).pk for name in ("Tam", "Odo"))
    Dataset.objects.of(campaign).filter(pk=tam).update(in_party=True)
    fact = current_fact(campaign, ilse, "description")
    for knower, more in (("main", "A thief."), (tam, "A spy."), (None, "A ghost.")):
        fact = add_version(fact, value=f"{fact.value} {more}")
        if knower:
            reveal(campaign, [fact.pk], knower)
    write(NEWS)

    accept(api, waiting("description"), "world")

    assert reads(character_viewpoint(campaign, odo)) == [NEWS]
    assert reads(party_viewpoint(campaign)) == [f"A pilot. A thief. {NEWS}"]
    assert reads(character_viewpoint(campaign, tam)) == [f"A pilot. A thief. A spy. {NEWS}"]


def test_what_they_learnt_later_is_not_backdated(api, campaign, ilse, write, waiting):
    reveal(campaign, [current_fact(campaign, ilse, "description").pk], session=5)
    write(NEWS, session=2)

    accept(api, waiting("description"))

    assert reads(party_viewpoint(campaign)) == [f"A spy for the Duke. {NEWS}"]
    assert "Duke" not in str(reads(party_viewpoint(campaign).at(end_of(3))))


def test_a_whole_new_description_tells_only_what_is_new_in_it(api, campaign, gm_client, ilse):
    text = f"A spy for the Duke. {NEWS}"
    card = api.post("/suggestions", kind="description", entity="Ilse", text=text)
    page = gm_client.get(f"/campaigns/{campaign.pk}/triage/").content.decode()

    accept(api, [card])

    assert f"they learn only: “{NEWS}”" in page
    assert (reads(party_viewpoint(campaign)), reads(gm_viewpoint(campaign))) == ([NEWS], [text])


@pytest.mark.parametrize("kind", ["description", "log_entry", "entity"])
@pytest.mark.parametrize(
    "secret", ["%%She sank the Gull.%%", "\n\n> [!secret]\n> She sank the Gull."]
)
def test_a_secret_part_stays_secret_and_goes_with_undo(api, campaign, ilse, kind, secret):
    who = {"name": "Maud"} if kind == "entity" else {"entity": "Ilse"}
    card = api.post("/suggestions", kind=kind, text=f"{NEWS} {secret}", **who)

    decided = accept(api, [card])

    assert reads(party_viewpoint(campaign)) == [NEWS]
    assert reads(gm_viewpoint(campaign))[-1] == "She sank the Gull."
    api.post("/triage/undo", batch=decided["batch"])
    everything = Fact.objects.canon(gm_viewpoint(campaign), history=True)
    assert {fact.value for fact in everything} == {"Ilse", "A spy for the Duke."}


@pytest.mark.parametrize("route", ["entities", "shards"])
def test_a_told_sentence_follows_edits_of_the_description(api, campaign, ilse, route):
    def rewrite(text):
        if route == "entities":
            api.patch(f"/entities/{ilse}", description=text)
        else:
            api.patch(f"/shards/{current_fact(campaign, ilse, 'description').pk}", text=text)
        assert reads(gm_viewpoint(campaign)) == [text]
        return reads(party_viewpoint(campaign))

    text = f"A spy for the Duke. {NEWS}"
    accept(api, [api.post("/suggestions", kind="description", entity="Ilse", text=text)])

    edited = rewrite(f"{text.replace('deep', 'cold')} She serves the hag.")

    assert (edited, rewrite("A spy for the Duke.")) == (["Ilse fears cold water."], [])
