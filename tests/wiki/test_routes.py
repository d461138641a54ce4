import pytest

from tests.api import Api
from tests.making import reveal


def new(api, name, kind="character", **fields):
    return api.post("/entities", name=name, kind=kind, **fields)


def texts(api, query):
    return [result["text"] for result in api.search(query)]


def type_named(api, name):
    return next(t for t in api.get("/relationship-types")["types"] if t["name"] == name)


def test_an_entity_is_created_found_changed_and_deleted(api):
    ada = new(api, "Ada", description="A rower.", aliases=["The Heron"])
    new(api, "Bram")
    path = f"/entities/{ada['id']}"
    assert [e["name"] for e in api.get("/entities", q="hero")["entities"]] == ["Ada"]
    assert api.get("/entities", limit=1, offset=1)["entities"][0]["name"] == "Bram"
    assert api.get("/entities", kind="item")["total"] == 0

    changed = api.patch(path, name="Adelaide", description="A sailor.")
    assert (changed["aliases"], changed["description"]) == (["The Heron", "Ada"], "A sailor.")
    assert texts(api, "rower") == []

    api.delete(path)
    api.get(path, status=404)
    assert texts(api, "sailor") == []


@pytest.mark.parametrize(
    "body", [{"name": " "}, {"name": "x" * 201}, {"kind": "dragon"}, {"aliases": "Ada"}]
)
def test_bad_input_is_refused_and_changes_nothing(api, body):
    ada = new(api, "Ada")

    api.post("/entities", 400, **{"name": "Bram", "kind": "item"} | body)
    api.patch(f"/entities/{ada['id']}", 400, description="Changed.", **body)

    assert [(e["name"], e["description"]) for e in api.get("/entities")["entities"]] == [
        ("Ada", "")
    ]


def test_a_near_duplicate_is_created_with_a_warning(api):
    new(api, "Mirelle Vane")
    assert [e["name"] for e in new(api, "Mirele Vane")["possibleDuplicates"]] == ["Mirelle Vane"]


def test_the_secret_part_follows_the_open_one_and_stays_secret(api, campaign, player):
    ada = new(api, "Ada", description="%%A spy.%%\n\nA rower.")
    open_id, secret_id = ada["descriptionShardIds"]
    path = f"/entities/{ada['id']}"
    assert ada["description"] == "A rower.\n\n%%A spy.%%"
    reveal(campaign, [open_id])

    api.patch(f"/shards/{secret_id}", text="A double agent.")
    api.patch(path, description=api.get(path)["description"])

    assert "A double agent." in api.get(path)["description"]
    assert Api(player, campaign).get(path)["description"] == "A rower."
    assert api.get(path, viewpoint="party")["description"] == "A rower."


def test_a_player_reads_only_what_is_revealed_and_writes_nothing(api, campaign, player):
    ada, bram, cole = (new(api, name)["id"] for name in ("Ada", "Bram", "Cole"))
    known = api.post("/relationships", source=ada, type="knows", target=bram)
    api.post("/relationships", source=ada, type="enemy_of", target=cole)
    reveal(campaign, [known["id"]])
    theirs = Api(player, campaign)

    assert theirs.get("/entities", viewpoint="gm")["total"] == 2
    assert theirs.get("/relationships") == {"relationships": [known], "total": 1}
    assert theirs.get(f"/entities/{cole}", 404) == theirs.get("/entities/999999", 404)
    theirs.patch(f"/entities/{ada}", 403, name="Eve")
    theirs.get("/relationship-types", 403)


def test_a_merge_keeps_everything_shows_it_once_and_can_be_undone(api):
    ada = new(api, "Ada", description="A rower.")["id"]
    twin = new(api, "Adah", description="Has a scar.", aliases=["Ada"])["id"]
    oar = new(api, "Oar", "item")["id"]
    for owner in (ada, twin):
        api.post("/relationships", source=owner, type="owns", target=oar)
        api.post(f"/entities/{owner}/log", text="Won the race.", session=1)
    api.post("/relationships", source=ada, type="knows", target=twin)
    before = api.get(f"/entities/{twin}")

    merged = api.post(f"/entities/{twin}/merge", into=ada)
    assert (merged["id"], merged["aliases"]) == (ada, ["Adah"])
    assert merged["description"] == "A rower.\n\nHas a scar."
    assert (len(merged["log"]), len(merged["relationships"])) == (1, 1)
    assert api.get("/relationships")["total"] == type_named(api, "owns")["count"] == 1
    api.post(f"/entities/{twin}/merge", 409, into=ada)
    saved_again = {field: merged[field] for field in ("name", "aliases", "description")}
    assert api.patch(f"/entities/{ada}", kind="creature", **saved_again) == merged | {
        "kind": "creature"
    }

    assert api.delete(f"/entities/{twin}/merge") == before
    assert api.get(f"/entities/{ada}")["description"] == "A rower."


@pytest.mark.parametrize("knows_both", [True, False])
def test_a_merge_is_revealed_only_to_those_who_know_both(api, campaign, knows_both):
    mask, mayor = new(api, "The Masked Man"), new(api, "Aldric")
    reveal(campaign, mask["nameShardIds"], "world")
    reveal(campaign, mayor["nameShardIds"] if knows_both else [], session=3)

    api.post(f"/entities/{mask['id']}/merge", into=mayor["id"], reveal=True)

    def party_knows(**view):
        listed = api.get("/entities", viewpoint="party", **view)["entities"]
        return [[entity["name"], *entity["aliases"]] for entity in listed]

    assert party_knows() == [["Aldric", "The Masked Man"] if knows_both else ["The Masked Man"]]
    assert party_knows(asOfSession=2) == [["The Masked Man"]]


def test_a_log_entry_is_dated_searchable_and_correctable(api):
    path = f"/entities/{new(api, 'Ada')['id']}"
    entry = api.post(f"{path}/log", text="Won the race.", session=2, worldDate="3 Frostmoon")
    assert texts(api, "Frostmoon") == ["Won the race."]
    assert api.get(path, asOfSession=1)["log"] == []

    api.patch(f"{path}/log/{entry['id']}", text="Lost the regatta.", session=1)
    assert api.get(path, asOfSession=1)["log"] == [
        entry | {"text": "Lost the regatta.", "session": 1}
    ]

    api.delete(f"{path}/log/{entry['id']}")
    assert texts(api, "regatta") == texts(api, "race") == []


def test_a_relationship_is_stored_once_and_worded_from_each_side(api):
    ada, bram = new(api, "Ada")["id"], new(api, "Bram")["id"]
    first = api.post("/relationships", source=ada, type="employs", target=bram)

    assert api.post("/relationships", source=bram, type="employed_by", target=ada) == first
    assert api.get(f"/entities/{bram}")["relationships"] == [
        first | {"text": "Bram works for Ada."}
    ]
    api.post("/relationships", 400, source=ada, type="haunts", target=bram)
    api.post("/relationships", 400, source=ada, type="knows", target=ada)
    api.post("/relationships", 404, source=ada, type="knows", target="nobody")

    api.delete(f"/relationships/{first['id']}")
    assert api.get("/relationships")["total"] == 0


def test_a_type_in_use_is_deleted_only_by_moving_or_confirming(api):
    assert api.get("/relationship-types")["total"] == 14
    ada, bram = new(api, "Ada")["id"], new(api, "Bram")["id"]
    haunts = api.post("/relationship-types", name="Haunts", inverseName="haunted by")
    api.post("/relationship-types", 409, name="haunted_by")
    api.post("/relationships", source=bram, type="haunted_by", target=ada)
    path, rules = f"/relationship-types/{haunts['id']}", type_named(api, "rules")["id"]
    assert api.patch(path, name="torments")["count"] == 1
    assert texts(api, "torments") == ["Ada torments Bram."]

    api.delete(path, 409)
    api.delete(f"{path}?moveTo={rules}&reverse=true")
    assert texts(api, "rules") == ["Bram rules Ada."]

    api.delete(f"/relationship-types/{rules}?confirm=true")
    assert api.get("/relationships")["total"] == 0


def test_making_a_type_symmetric_leaves_one_of_each_pair(api):
    ada, bram = new(api, "Ada")["id"], new(api, "Bram")["id"]
    envies = api.post("/relationship-types", name="envies")
    api.post("/relationships", source=ada, type="envies", target=bram)
    api.post("/relationships", source=bram, type="envies", target=ada)

    assert api.patch(f"/relationship-types/{envies['id']}", symmetric=True)["count"] == 1
    assert texts(api, "envies") == ["Ada envies Bram."]
