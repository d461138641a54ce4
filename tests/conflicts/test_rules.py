import pytest

from benchmarks.conflicts import outcomes, raises_alarm


def test_no_near_miss_raises_an_alarm_and_most_conflicts_do():
    results = list(outcomes())
    assert [texts for _, label, alarm, texts in results if alarm and not label] == []
    for kind in {kind for kind, *_ in results}:
        alarms = [alarm for each, label, alarm, _ in results if each == kind and label]
        assert sum(alarms) >= 0.75 * len(alarms), kind


@pytest.mark.parametrize(
    ("canon", "candidate", "alarm"),
    [
        ("Aldric is dead. @3", "Aldric greeted us. @3", False),
        ("Aldric is dead. @3", "Aldric poisoned the well.", False),
        ("Aldric is dead. @3", "Aldric poisoned the well. @4", True),
        ("Aldric is dead. @3", "**[[Aldric]]** waves from the quay. @4", True),
        ("Aldric died. The priests resurrected Aldric. @3", "Aldric greets us. @4", False),
        ("Mara owns the Tide Blade.", "Ilse and Tobin own the Tide Blade.", False),
        ("Mara owns the Tide Blade.", "⟦7⟧ owns the Tide Blade, and Mara hates ⟦0⟧.", False),
    ],
)
def test_dates_markup_and_revivals_count(canon, candidate, alarm):
    assert raises_alarm(canon, candidate) == alarm
