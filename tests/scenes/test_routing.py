import pytest

from campaigns.models import Dataset
from tests.making import make_entity, reveal
from tests.scenes.reading import known_to, names_known_to, shard_saying


def test_each_part_reaches_exactly_its_datasets(campaign, play, mara, tobin):
    absent = str(make_entity(campaign, "Ysolde").pk)
    play(
        "A bell tolls.",
        weather="sleet",
        present=[mara, tobin],
        mainCharacterDescription="Four ragged sailors.",
        lorebook=[
            {"title": "The Bell", "text": "Cast in bronze."},
            {"title": "The Crypt", "text": "Full of eels.", "secret": True},
        ],
        rewrites=[{"character": mara, "text": "I dreaded it."}],
        states=[{"character": mara, "visible": "Pale.", "private": "Plans to flee."}],
    )
    later = str(make_entity(campaign, "Newcomer").pk)
    readers = {"party", mara, tobin, absent, later}

    def knowing(words):
        assert words in known_to(campaign, "gm")
        return {key for key in readers if words in known_to(campaign, key)}

    assert knowing("A bell tolls") == knowing("sleet") == {"party", tobin}
    assert knowing("I dreaded") == knowing("Plans to flee") == {mara}
    assert knowing("Pale") == {"party", mara}
    assert knowing("bronze") == knowing("ragged sailors") == readers
    assert knowing("eels") == knowing("Crypt") == set()
    assert knowing("Keeps the inn") == {mara}
    assert names_known_to(campaign, "party") == {("Mara",), ("Tobin",), ("The Bell",)}


def test_secret_blocks_in_every_part_stay_the_gms(campaign, play, mara, tobin):
    def with_secret(n):
        return f"Open words. %%hush{n}%%"

    play(
        with_secret(0),
        location=with_secret(7),
        present=[mara, tobin],
        mainCharacterDescription=with_secret(1),
        lorebook=[{"title": "Mara %%hush8%%", "text": with_secret(2)}],
        rewrites=[{"character": mara, "text": with_secret(3)}],
        states=[{"character": mara, "visible": with_secret(4), "private": with_secret(5)}],
    )

    assert all(f"hush{n}" in known_to(campaign, "gm") for n in range(6))
    assert not [key for key in ("party", mara, tobin) if "hush" in known_to(campaign, key)]


def test_a_new_part_is_a_version_of_the_old(campaign, play, mara):
    for word in ("first", "second"):
        play(
            mainCharacterDescription=f"{word} hero",
            lorebook=[
                {"title": "the bell" if word == "second" else "The Bell", "text": f"{word} lore"}
            ],
            states=[{"character": mara, "visible": f"{word} look", "private": f"{word} plan"}],
        )

    assert known_to(campaign, mara).count("second") == 4
    assert "first" not in known_to(campaign, mara) + known_to(campaign, "gm")
    assert known_to(campaign, mara, scene=1).count("first") == 4
    assert "second" not in known_to(campaign, mara, scene=1)


def test_the_party_goes_on_believing_an_entry_that_changed_in_secret(campaign, play):
    play(lorebook=[{"title": "The Bell", "text": "Hangs in the tower."}])
    play(lorebook=[{"title": "The Bell", "text": "Was stolen.", "secret": True}])

    assert "Hangs" in known_to(campaign, "party")
    assert "stolen" not in known_to(campaign, "party")
    assert "Hangs" not in known_to(campaign, "gm")


@pytest.fixture
def mayor(campaign):
    return str(make_entity(campaign, "Aldric", aliases=["The Masked Man"]).pk)


def test_an_entry_under_a_secret_alias_joins_nothing(campaign, play, mayor):
    reveal(campaign, [shard_saying(campaign, "Aldric")], to="world")
    for text in ("Robs coaches.", "Robs barges."):
        play(lorebook=[{"title": "The Masked Man", "text": text}])

    assert names_known_to(campaign, "party") == {("Aldric",), ("The Masked Man",)}
    assert "The Masked Man: Robs barges." in known_to(campaign, "party")
    assert "coaches" not in known_to(campaign, "party")
    assert names_known_to(campaign, "gm") == {("Aldric", "The Masked Man")}


def test_one_known_only_by_an_alias_is_not_unmasked(campaign, play, mayor):
    reveal(campaign, [shard_saying(campaign, "The Masked Man")])
    for word in ("Limping", "Running"):
        play(
            present=[mayor],
            lorebook=[{"title": "The Masked Man", "text": f"{word} thief."}],
            states=[{"character": mayor, "visible": f"{word}."}],
        )

    known = known_to(campaign, "party")
    assert "Present: The Masked Man" in known
    assert known.count("The Masked Man: Running") == 2
    assert "Aldric" not in known
    assert "Limping" not in known
    assert known_to(campaign, "gm").count("Running") == 2


def test_a_character_deleted_before_the_commit_is_left_out(api, campaign, play, mara):
    api.post("/scenes", narrative="She waves.", present=[mara], session=1)
    Dataset.objects.of(campaign).filter(pk=mara).delete()
    play()

    assert "She waves" in known_to(campaign, "party")
