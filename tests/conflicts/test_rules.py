from dataclasses import replace

import pytest
from django.urls import reverse

from benchmarks.conflicts import SmallCanon, outcomes, raises_alarm, statement
from campaigns.jobs.lanes import Lane
from enrichment.conflicts.finding import conflicts_in_review
from enrichment.conflicts.rules import comparing, deaths, lines, ties
from shards.models import Status
from tests.making import finish_jobs, make_shard


def test_no_near_miss_raises_an_alarm_and_most_conflicts_do():
    results = list(outcomes())
    assert [texts for _, label, alarm, texts in results if alarm and not label] == []
    for kind in {kind for kind, *_ in results}:
        alarms = [alarm for each, label, alarm, _ in results if each == kind and label]
        assert sum(alarms) >= 0.6 * len(alarms), kind


@pytest.mark.parametrize(
    ("canon", "candidate", "alarm"),
    [
        ("Aldric is dead. @3", "Aldric greeted us. @3", False),
        ("Aldric is dead. @3", "Aldric poisoned the well.", False),
        ("Aldric is dead. @3", "Aldric poisoned the well. @4", True),
        ("Aldric is dead. @3", "**[[Aldric]]** waves from the quay. @4", True),
        ("Aldric died. The priests resurrected Aldric. @3", "Aldric greets us. @4", False),
        ("Ilse beheaded Aldric. @3", "aldric sells us a mule @4", True),
        ("Ilse wounded Aldric. @3", "Aldric sells us a mule. @4", False),
        ("Killing Aldric would ruin everything. @3", "Aldric greets us. @4", False),
        ("Aldric died in Mara's dream. @3", "Aldric greets us. @4", False),
        ("Aldric is dead. @3", "- [ ] Aldric greets us. @4", False),
        ("Aldric is dead. @3", "We open Aldric's door. He greets us. @4", True),
        ("Mara owns the Tide Blade.", "Ilse keeps the Tide Blade under her bed.", True),
        ("Mara owns the Tide Blade.", "Ilse and Tobin own the Tide Blade.", False),
        ("Mara owns the Tide Blade.", "⟦7⟧ owns the Tide Blade, and Mara hates ⟦0⟧.", False),
    ],
)
def test_dates_markup_and_revivals_count(canon, candidate, alarm):
    assert raises_alarm(canon, candidate) == alarm


def test_a_death_that_its_own_text_belies_raises_no_alarm():
    canon = SmallCanon("")
    canon.statements = [statement(1, "Ilse killed Aldric. Aldric laughs at her. @3", is_canon=True)]

    assert comparing.contradictions_by_rule([statement(2, "Aldric greets us. @4")], canon) == []


def test_a_doubtful_death_that_two_later_texts_belie_raises_no_alarm(monkeypatch):
    monkeypatch.setattr(comparing, "SURE_OF_DEATH", 1)
    canon = SmallCanon("Ilse killed Aldric. @1")
    canon.statements += [statement(n, f"Aldric greets us. @{n}", is_canon=True) for n in (2, 3)]

    assert comparing.contradictions_by_rule(canon.statements, canon) == []
    canon.statements.pop()
    assert len(comparing.contradictions_by_rule(canon.statements, canon)) == 1


def test_a_side_names_whom_it_only_implies():
    canon = SmallCanon("Mara is dead. @1")
    fact = replace(statement(2, "Hired the party. @2"), title="Mara", is_fact=True)
    page = replace(statement(3, "She sells charts. @2"), title="Mara")

    found = comparing.contradictions_by_rule([fact, page], canon)

    assert [it.new.text for it in found] == ["Mara hired the party.", "Mara sells charts."]


def test_only_a_sentence_that_could_conflict_is_parsed(monkeypatch):
    parsed = []
    monkeypatch.setattr(comparing, "line_of", lambda lead, _: parsed.append(lead.text))

    raises_alarm(
        "Mara owns the Tide Blade. Mara hums. Ilse lives in Kest.",
        "Tobin wields the Tide Blade. Tobin waves to Mara. Aldric owns the Salt Crown.",
    )

    assert set(parsed) <= {"Mara owns the Tide Blade.", "Tobin wields the Tide Blade."}
    assert parsed


def test_without_the_parser_relationships_and_house_rules_are_still_compared(no_parser):
    assert raises_alarm("Mara is a friend of Tobin.", "Tobin is an enemy of Mara.")
    assert raises_alarm("A rest takes 1 hour.", "A rest takes 2 hours.", is_house_rule=True)
    assert not raises_alarm("Mara is a friend of Tobin.", "Tobin hates Mara.")


def test_a_damaged_parser_stops_nothing(settings, tmp_path):
    (tmp_path / "config.cfg").write_text("nonsense")
    settings.CANONKEEP_PIPELINES = {"en": str(tmp_path)}

    assert raises_alarm(
        "Mara died. Mara owns the Tide Blade.", "Ilse owns the Tide Blade. Mara hums."
    )


def test_what_was_checked_before_the_models_came_is_checked_again(
    gm_client, campaign, aldric, settings, tmp_path
):
    page = reverse("continuity", args=[campaign.pk])
    settings.CANONKEEP_PIPELINES = {"en": str(tmp_path)}
    make_shard(campaign, "Aldric sells us a mule.")
    make_shard(campaign, "Aldric greets the party.", Status.STAGING)
    assert "not on this machine yet" in gm_client.get(page).text
    assert conflicts_in_review(campaign) == []

    settings.CANONKEEP_PIPELINES = {}
    finish_jobs(campaign, lanes=[Lane.VECTORS])

    assert len(conflicts_in_review(campaign)) == 1
    assert "sells us a mule" in gm_client.get(page).text


def test_the_released_functions_still_read_a_statement():
    directory = SmallCanon("").directory
    found = list(lines.lines_of(statement(1, "Aldric died in Kest. It rains."), directory))

    assert [(line.text, line.asserts(0)) for line in found] == [("Aldric died in Kest.", True)]
    assert [directory.get(pk).name for pk in deaths.deaths_in(found)] == ["Aldric"]
    assert [directory.get(pk).name for pk in ties.places_around(found)] == ["Kest"]
