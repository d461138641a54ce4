import pytest

from enrichment.ranking import BEST, Ranked, best_ids
from enrichment.repeats import repeats, retells

EARLIER = "Ilse stole 200 gold from the harbour master."


@pytest.mark.parametrize(
    "text",
    [
        EARLIER,
        "Ilse took 200 gold from the harbour master.",
        "She stole 200 gold from a harbour master!",
        "Ilse Varn quietly stole the harbour master's 200 gold.",
    ],
)
def test_a_rewording_is_a_repeat(text):
    assert repeats(text, EARLIER, names=["Ilse Varn"])


@pytest.mark.parametrize(
    "text",
    [
        "Ilse stole 300 gold from the harbour master.",
        "Ilse never stole 200 gold from the harbour master.",
        "Ilse stole 200 gold from harbour master Bram.",
        "Ilse killed the harbour master.",
        "Ilse received 200 gold from the harbour master.",
    ],
)
def test_another_number_name_denial_or_deed_is_news(text):
    assert not repeats(text, EARLIER, names=["Ilse Varn"])


def test_an_event_told_at_more_length_is_the_same_event():
    assert retells("Ilse sank the Gull at dawn, and swam ashore laughing.", "Ilse sank the Gull.")


def test_the_same_deed_in_other_surroundings_is_one_event_unless_the_victim_differs():
    told = "Ilse stabbed the tall guard in the dark, and ran."
    assert retells("Ilse stabbed a tall guard with her hatpin.", told, names=["Ilse"])
    assert not retells(
        *(f"Ilse stabbed the tall guard {n}." for n in ("Bram", "Tam")), names=["Ilse"]
    )


def test_the_best_come_first_without_one_kind_crowding_out_the_rest():
    names = [Ranked(n, "entity", 0.8) for n in range(30)]
    ties = [Ranked(n, "relationship", 0.7) for n in range(30, 34)]
    sure = [Ranked(n, "log_entry", 0.5, sure=True) for n in range(40, 46)]

    best = best_ids(names + ties + sure)

    assert best >= {it.id for it in ties + sure}
    assert len(best - {it.id for it in sure}) == BEST - 1


def test_a_passing_name_is_folded_even_when_there_is_room():
    assert best_ids([Ranked(1, "entity", 0.3), Ranked(2, "entity", 0.6)]) == {2}


def test_a_near_miss_shows_only_where_few_others_do():
    near_miss, others = Ranked(99, "log_entry", 0.47), [Ranked(n, "entity", 0.6) for n in range(20)]

    assert 99 in best_ids([near_miss, *others[:4]])
    assert 99 not in best_ids([near_miss, *others])
