import pytest
from django.utils.html import escape

from campaigns.lifecycle import create_campaign, update_campaign
from campaigns.viewpoints import gm_viewpoint, party_viewpoint
from shards.models import Status
from shards.search.engine import search
from shards.search.highlights import snippets
from shards.store import delete_shards
from shards.vectors import catch_up, unembedded
from tests.api import Api
from tests.making import finish_jobs, found_texts, make_shard, reveal

FILLER = ["Herons guard the causeway.", "The tide turns at noon.", "Bread costs two pennies."]


@pytest.fixture
def filled(campaign):
    for text in FILLER:
        make_shard(campaign, text)
    return campaign


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("en", "The smugglers were running lanterns.", "smuggler runs"),
        ("en", "Mirelle keeps the lighthouse.", "Mirele"),
        ("en", "Threnodia keeps the lighthouse.", "thrneodia"),
        ("en", "Élodie keeps the lighthouse.", "elodie"),
        ("en", "Will keeps the lighthouse.", "Who is Will?"),
        ("fr", "Les chevaux élevés au château.", "cheval chateau"),
        ("ru", "Дракон живёт в старой башне.", "башня драконов"),
        ("en", "Дракон живёт в старой башне.", "драконы"),
        ("ja", "魔法使いは古い塔に住んでいる。", "魔法"),
        ("en", "呪⽂を唱える。", "呪文"),
        ("ja", "魔法使いは古い塔に住んでいる。", "塔"),
    ],
)
def test_words_match_across_endings_accents_slips_and_scripts(filled, language, text, query):
    update_campaign(filled, language=language)
    make_shard(filled, text)

    assert found_texts(filled, query)[0] == text


@pytest.mark.parametrize("query", ["breeding", "tile", "herding", "ride"])
def test_a_different_word_is_not_taken_for_a_slip(campaign, query):
    make_shard(campaign, "Bright herons hide from the tidings.")

    assert found_texts(campaign, query) == []


@pytest.mark.parametrize(
    ("language", "query", "apart", "together"),
    [
        ("en", "red dragons", "A dragon hoards red gold.", "A red dragon hoards gold."),
        (
            "en",
            "keeper of keys",
            "Keys jingle, keeper sleeps.",
            "Keeper of the Keys sleeps, jingles.",
        ),
        ("fr", "épée brisée", "Porte brisée, vieille épée.", "Vieille porte, Épée Brisée."),
        ("ru", "старая башня", "Башня выше старой стены.", "Стена выше старой башни."),
    ],
)
def test_words_that_stand_together_as_in_the_query_come_first(
    filled, language, query, apart, together
):
    update_campaign(filled, language=language)
    for text in (apart, together):
        make_shard(filled, text)

    assert found_texts(filled, query) == [together, apart]


def test_fewer_results_are_the_first_of_more(campaign):
    for number in range(40):
        make_shard(campaign, ("Red " + "and old " * (number % 5) + "dragon. ") * (1 + number % 7))

    def ids(limit):
        results = search(gm_viewpoint(campaign), "red dragon", limit=limit)
        return [hit.shard.pk for hit in results.hits]

    assert len(ids(30)) == 30
    assert all(ids(limit) == ids(30)[:limit] for limit in (1, 10, 20))


def test_the_last_word_may_be_unfinished_while_typing(filled):
    assert found_texts(filled, "cause", as_typed=True) == [FILLER[0]]


def test_changing_the_language_rebuilds_the_index(filled):
    make_shard(filled, "Les chevaux dorment.")
    update_campaign(filled, language="fr")
    finish_jobs(filled)

    assert found_texts(filled, "cheval")[0] == "Les chevaux dorment."


def test_meaning_finds_a_shard_that_shares_no_word(filled, embedding_model):
    make_shard(filled, "The physician cures fevers with willow bark.")
    finish_jobs(filled)

    assert found_texts(filled, "doctor medicine") == [
        "The physician cures fevers with willow bark."
    ]


def test_without_the_model_keywords_work_and_vectors_come_later(
    filled, settings, tmp_path, gm_client, embedding_model
):
    model, settings.CANONKEEP_EMBEDDING_MODEL = settings.CANONKEEP_EMBEDDING_MODEL, str(tmp_path)
    finish_jobs(filled)
    page = gm_client.get(f"/campaigns/{filled.pk}/search/", {"q": "herons"}).text
    assert "keywords only" in page
    assert "<mark>Herons</mark>" in page

    settings.CANONKEEP_EMBEDDING_MODEL = model
    catch_up()
    finish_jobs(filled)
    assert not unembedded(filled).exists()


def test_secrets_change_no_result_score_or_correction(campaign, embedding_model):
    for text in [*FILLER, "Mirelle rings the harbour bell."]:
        reveal(campaign, [make_shard(campaign, text).pk])

    def seen():
        finish_jobs(campaign)
        queries = ["harbour bell", "Mirele", "Mirela", "mir", "cultist"]
        results = [search(party_viewpoint(campaign), q, as_typed=True) for q in queries]
        return [([(h.shard.pk, h.score) for h in r.hits], r.corrections) for r in results]

    before = seen()
    secrets = [make_shard(campaign, f"Mirela the cultist, bell {n}. " * n).pk for n in range(1, 9)]
    assert seen() == before
    delete_shards(campaign, secrets)
    assert seen() == before
    assert before[0][0]


def comparison(key, kind, value):
    return {"key": key, "type": kind, "value": value}


WIDENING = [
    None,
    comparison("path", "ne", "x"),
    comparison("path", "gte", ""),
    comparison("path", "eq", "campaigns/"),
    comparison("sourceId", "ne", "0"),
    comparison("confidence", "gte", 0),
    comparison("flags", "ne", "garbled"),
    comparison("datasets", "ne", "main"),
    comparison("sourceName", "ne", "' OR 1=1 --"),
    {"type": "and", "filters": []},
    {"type": "or", "filters": [comparison("origin", "eq", "context"), comparison("page", "ne", 1)]},
]


@pytest.mark.parametrize("filters", WIDENING)
def test_no_filter_reaches_past_canon(api, campaign, gm, filters):
    for status in Status:
        make_shard(campaign, f"Bell {status}", status=status)
    make_shard(create_campaign(gm, name="Other"), "Bell elsewhere")

    assert [result["text"] for result in api.search("bell", filters=filters)] == ["Bell approved"]


def test_a_filter_on_each_key_finds_the_shard_by_its_own_metadata(api, campaign):
    api.upload("book.md", "# Harbour\n\nThe bell rings.", approve="true")
    make_shard(campaign, "Another bell.", entity_type="item", confidence=0.7, page=3)
    first, second = api.search("bell")

    for key in ("path", "origin", "entityType", "confidence"):
        same = comparison(key, "eq", first["metadata"][key])
        assert api.search("bell", filters=same) == [first]
        assert api.search("bell", filters=same | {"type": "ne"}) == [second]


@pytest.mark.parametrize(
    ("filters", "cause"),
    [
        (comparison("status", "eq", "staging"), "key"),
        (comparison("page", "like", 1), "type"),
        (comparison("page", "eq", "many"), "number"),
        (comparison("origin", "eq", None), "value"),
        ({"type": "or"}, "filters"),
    ],
)
def test_a_bad_filter_names_its_fault(api, filters, cause):
    assert cause in api.post("/autorag/search", 400, query="bell", filters=filters)["error"]


def test_limits_are_named(api):
    nested = comparison("page", "eq", 1)
    for _ in range(10):
        nested = {"type": "and", "filters": [nested]}

    assert "10 deep" in api.post("/autorag/search", 400, query="bell", filters=nested)["error"]
    assert "2,000" in api.post("/autorag/search", 400, query="a" * 2001)["error"]


def test_a_player_can_neither_see_nor_filter_by_a_source(api, campaign, player):
    api.upload("The mayor did it.md", "# Harbour\n\nThe bell rings.", approve="true")
    reveal(campaign, [int(api.search("bell")[0]["id"])])
    as_player = Api(player, campaign)

    assert "mayor" not in str(as_player.search("bell", viewpoint="gm")[0])
    probe = comparison("sourceName", "gte", "The m")
    as_player.post("/autorag/search", 400, query="bell", filters=probe)


@pytest.mark.parametrize(
    "query", ["'; DROP TABLE x; --", "a & !b | (", "\\", "%s", "???", "a\0b\ud800"]
)
def test_a_query_is_only_ever_text(api, query):
    assert api.search(query) == []


def test_a_snippet_marks_matches_and_escapes_the_rest(db):
    [snippet] = snippets(["Far off. " * 50 + "The bells & 1 < 2 ring."], {"bell"}, "en")

    assert snippet.startswith("… ")
    assert snippet.endswith("The <mark>bells</mark> &amp; 1 &lt; 2 ring.")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Signed <the Serpent>, <a friend> or <NAME>.",) * 2,
        (r"Type \<b> for bold.", "Type <b> for bold."),
        ('<span class="nav">Up</span><br/>and <B>on</B>', "Up and on"),
    ],
)
def test_a_snippet_drops_html_but_not_words_in_angle_brackets(db, text, shown):
    assert snippets([text], set(), "en") == [escape(shown)]
