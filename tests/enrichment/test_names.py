import pytest

from enrichment.agents import SUB_AGENTS
from enrichment.briefing import Briefing
from enrichment.cast import Cast
from enrichment.findings import Named
from enrichment.language.pipelines import parser_for
from enrichment.text.packing import pack
from enrichment.text.sentences import PassageText, sentences_of
from tests.enrichment.briefings import sentences

KNOWN = [
    Named("Ilse Varn", "character", description="A smuggler. She is alive.", id=1),
    Named("Bram", "character", id=2),
    Named("Hope", "character", id=3),
    Named("The Ashen Hand", "faction", id=4),
    Named("Kest", "location", id=5),
    Named("Torvald", "character", id=6),
    Named("Biscuit", "creature", id=7),
    Named("Oda Finch", "character", id=8),
    Named("Mira", "character", id=9),
    Named("Gallowmere", "location", id=10),
]


def found(agent, text, known=KNOWN, language="en", pages=()):
    read = sentences(text)
    (batch,) = pack(read, read)
    cast = Cast(known, read, language, pages.__contains__)
    return SUB_AGENTS[agent].find(Briefing(batch, cast, language=language), None)


def offered(text, **options):
    findings = found("entity", text, **options)
    return {it.subject.name: it.subject.kind for it in findings if not it.target}


def aliases(text, **options):
    return {it.subject.name: it.target.name for it in found("entity", text, **options) if it.target}


def mentioned(text):
    read = sentences(text)
    cast = Cast(KNOWN, read)
    return [it.name for sentence in read for *_, it in cast.mentions(sentence.text) if it.id]


def test_things_groups_and_beasts_are_told_by_their_nouns_and_their_use():
    text = (
        "Bram drew the Dagger of Tides. They sailed to Vellmoor and drank at the Leaky Kettle Inn. "
        "The Lantern Society wants it back. A dragon named Skarrax burned the docks."
    )
    assert offered(text) == {
        "Dagger of Tides": "item",
        "Vellmoor": "location",
        "Leaky Kettle Inn": "location",
        "Lantern Society": "faction",
        "Skarrax": "creature",
    }


def test_a_name_that_is_not_introduced_opens_with_a_sentence_that_tells_of_it():
    text = "Is Vellmoor far? They sailed to Vellmoor at dawn. They paid Yorrin, an old ferryman."

    lines = {it.subject.name: it.text for it in found("entity", text)}

    assert lines["Vellmoor"] == "They sailed to Vellmoor at dawn."
    assert lines["Yorrin"].endswith("n old ferryman.") and "paid" not in lines["Yorrin"]


@pytest.mark.parametrize(
    "text",
    [
        "Bram failed two DEX Saving throws.",
        "Ilse casts Hold Person and then uses Sneak Attack.",
        "Bram rolled Perception, and spoke in Elvish on Monday.",
        "- Bought rope\n- Unclear what this means\n- Goblins ran the farm",
        "They gave Mira Bram's coat.",
        "Rumour has it that the harbour is closed.",
        "we bought rope and beer\nthe guard recieved a letter\nlots of blood",
    ],
)
def test_rules_terms_and_ordinary_words_are_no_names(text):
    assert offered(text) == {}


def test_a_name_typed_in_lower_case_is_found_and_given_its_capital():
    text = "we met pell at the ferry\nturns out pell is a redcap!!!!"

    (pell,) = found("entity", text)

    assert (pell.subject.name, pell.text) == ("Pell", "Pell is a redcap.")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("oda killed him and we ran", ["Oda Finch"]),
        ("biscuit is torv's pony", ["Biscuit", "Torvald"]),
        ("brams sister lives in gallowmer", ["Bram", "Gallowmere"]),
        ("hope stabbed the guard", ["Hope"]),
        ("ashen hand took kest", ["The Ashen Hand", "Kest"]),
        ("Ilse Vran met Torvlad in Galowmere.", ["Ilse Varn", "Torvald", "Gallowmere"]),
        ("[[Oda Finch|the captain]] waved.", ["Oda Finch"]),
        ("we hope he ate a biscuit", []),
        ("they lost hope", []),
        ("a finch sang in the brambles", []),
        ("Then Mara and Miranda sailed for Kent.", []),
        ("The biscuit was stale. All hope was gone.", []),
    ],
)
def test_known_names_are_found_as_people_write_them_and_never_invented(text, names):
    assert mentioned(text) == names


def test_every_unresolved_link_is_offered_as_a_page():
    text = "we dug up [[blood root]] with [[NPCs/Wick]] near [[Kest]], see [[Prep]] ![[map.png]]"

    names = offered(text, pages=["Prep"])

    assert (set(names), names["Wick"]) == ({"Blood Root", "Wick"}, "character")


def test_a_links_label_is_offered_as_an_alias_unless_it_is_a_pronoun():
    text = "[[Oda Finch|oda]] killed [[Bram|him]] and fed [[Torvald|torv]]'s pony"

    assert aliases(text) == {"Oda": "Oda Finch", "Torv": "Torvald"}


def test_a_new_page_brings_its_links_label_along():
    (finding,) = found("entity", "[[Wenna Thrupp|Thruppy]] sold us a boat.")

    assert (finding.subject.name, finding.subject.aliases) == ("Wenna Thrupp", ("Thruppy",))


def test_a_first_name_shows_that_a_full_name_is_someones():
    (marlo,) = found("entity", "we met a fence called marlo dray\nmarlo sells poisons")

    assert marlo.subject == Named("Marlo Dray", "character", ("Marlo",))


@pytest.mark.parametrize("step", [1, -1])
def test_a_newcomer_of_open_text_takes_nothing_from_a_secret(step):
    told = PassageText(1, "We met Yorrin at the ford. Yorrin robbed Torvald.")
    secret = PassageText(2, "Yorrin Duskmantle is a dragon. Yorrin serves Queen Maudrin.", True)
    read = sentences_of([told, secret][::step])
    cast = Cast(KNOWN, read)

    cards = [
        (it.subject, it.target, it.sentence.secret, it.text)
        for batch in pack(read, read)
        for it in SUB_AGENTS["entity"].find(Briefing(batch, cast), None)
    ]

    yorrin = Named("Yorrin", "character")
    assert [it for it in cards if not it[2]] == [(yorrin, None, False, "")]
    assert {(name.name, target) for name, target, is_secret, _ in cards if is_secret} == {
        ("Yorrin Duskmantle", yorrin),
        ("Queen Maudrin", None),
    }


def test_open_text_never_means_one_who_is_only_named_in_a_secret():
    secret = PassageText(2, "Biscuit Duskmantle, a spy, poisoned the well.", True)
    read = sentences_of([PassageText(1, "biscuit fell in the soup"), secret])

    cast = Cast([], read)

    assert [it.name for it in cast.named_in(read[1:])] == ["Biscuit Duskmantle"]
    assert "Biscuit Duskmantle" not in [it.name for it in cast.named_in(read[:1])]


def test_a_lord_is_not_his_lady():
    names = offered("Lord Ambrey greeted Bram. Then Lady Ambrey poisoned the wine.")

    assert set(names) == {"Lord Ambrey", "Lady Ambrey"}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("[[Wick]] - ferryman, owes money to everyone", "Ferryman, owes money to everyone."),
        ("They asked an old ferryman named Yorrin.", "An old ferryman."),
        ("Bram's wife, Yorrin, opened the door.", "Bram's wife."),
        ("They reached the city of Vellmoor.", "A city."),
        ("Yorrin is a priest of the sea. Yorrin is tired.", "Yorrin is a priest of the sea."),
        ("Maybe Yorrin is a spy.", "Maybe Yorrin is a spy."),
    ],
)
def test_a_newcomers_first_line_comes_from_the_text(text, line):
    assert [it.text for it in found("entity", text)] == [line]


def test_what_lasts_is_described_and_a_correction_replaces_its_sentence():
    text = "Bram stole the ledger. Bram fears deep water. Ilse was tired. Ilse is no longer alive."

    assert [(it.text, it.replaces) for it in found("description", text)] == [
        ("Bram fears deep water.", ""),
        ("Ilse is no longer alive.", "She is alive."),
    ]


def test_german_names_come_from_the_german_pipeline():
    parser_for("de").download()
    text = (
        "Die Gruppe traf Greta Eisenhut in Hamburg. Der Schmied Borin schlief. Borins Tochter kam."
    )

    names = offered(text, language="de")

    assert names == {"Greta Eisenhut": "character", "Hamburg": "location", "Borin": "character"}


def test_without_the_parser_capitals_links_and_known_names_still_count(no_parser):
    text = "Suddenly the gate opened. We met Oswin Pell and [[Wick]]. Later torvald left."

    assert offered(text) == {"Oswin Pell": "other", "Wick": "other"}
    assert mentioned(text) == ["Torvald"]


def test_newcomers_come_with_kind_other_names_and_description():
    text = (
        "Suddenly Oswin Pell, a gnome locksmith, fled to Marrow Bridge. Oswin joined the Grey "
        "Company on Tuesday. Everyone took a Long Rest. Owsin slept."
    )
    assert {(it.subject, it.text) for it in found("entity", text)} == {
        (Named("Oswin Pell", "character", ("Oswin",)), "A gnome locksmith."),
        (Named("Marrow Bridge", "location"), ""),
        (Named("Grey Company", "faction"), ""),
    }


def test_a_short_form_is_offered_as_an_alias_unless_it_is_ambiguous():
    sherlock, mycroft = (Named(f"{n} Holmes", "character", id=1) for n in ("Sherlock", "Mycroft"))

    (alias,) = found("entity", "Holmes discovered a glove.", [sherlock])

    assert (alias.subject.name, alias.target) == ("Holmes", sherlock)
    assert found("entity", "Holmes discovered a glove.", [sherlock, mycroft]) == []


@pytest.mark.parametrize(
    "text", ["It is the box that Bram keeps his tools in.", "Bram hates all that."]
)
def test_a_clause_that_cannot_stand_alone_is_no_description(text):
    assert found("description", text) == []


def test_a_place_is_known_by_its_bearing_and_its_new_state():
    (fen,) = found("entity", "They rode to Blackfen, a swamp north-east of the city.")
    (news,) = found("description", "Kest is now under martial law.")

    assert (fen.subject.kind, fen.text) == ("location", "A swamp north-east of the city.")
    assert news.text == "Kest is now under martial law."


@pytest.mark.parametrize(
    "table",
    [
        "Players: Priya, Dmitri",
        "*Players Present:* Priya (late), Dmitri (All online! Storm)",
        "**Players:** Priya (Zorla) and Dmitri (Quenn).",
        "Present: Bram (Priya), Zorla (Dmitri)",
        "Party: Priya as Bram, Dmitri as Zorla",
        "## Attendance\n\n- Priya - Zorla\n- Dmitri - Quenn\n\n## Play",
        "Zorla is played by Priya. Dmitri's character, Quenn, is new.",
        "Players: Priya (Zorla), Dmitri (Quenn)\n**Loot:** none.",
    ],
)
def test_the_people_at_the_table_are_not_offered_as_entities(table):
    text = f"{table}\n\nPriya brought pizza. Then Dmitri arrived. Later Zorla killed a troll."

    for agent in ("entity", "log_entry"):
        names = {it.subject.name for it in found(agent, text)}
        assert "Zorla" in names and not names & {"Priya", "Dmitri"}


@pytest.mark.parametrize(
    "table",
    ["Present: Zorla, Quenn", "Players: Bram, Zorla", "Players: [[Zorla]]", "Players fled."],
)
def test_a_list_of_characters_is_not_taken_for_their_players(table):
    findings = found("entity", f"{table}\n\nLater Zorla killed a troll.")

    assert "Zorla" in {it.subject.name for it in findings}


@pytest.mark.parametrize(
    "rest",
    ["", "\n\nThen Bram left Kest. The road was long. Later Mira paid Bram.", "\nBram left."],
)
def test_hurried_lines_give_their_names_whatever_follows_them(rest):
    text = (
        "[[Oda Finch|oda]] hit him and we hid\npudding is [[Torvald|torv]]'s mule\n"
        f"turns out yorrin is a hag!!{rest}"
    )

    assert set(offered(text)) == {"Pudding", "Yorrin"}
    assert [(it.label, it.target.name) for it in found("relationship", text)] == [
        ("mule", "Pudding")
    ]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("we ran\nwe hid\nYorrin wed Zorla", {"Yorrin", "Zorla"}),
        ("yorrin wed zorla", {"Yorrin", "Zorla"}),
        ("Yorrin & Zorla are guards", {"Yorrin", "Zorla"}),
        ("We shopped at Tallow & Sons.", {"Tallow & Sons"}),
        ("we met a widow and her son yorrin", {"Yorrin"}),
        ("we fed [[Oda Finch|finchy]]\nthen we gave a rope to finchy", set()),
        ("One of Mira's teachers waved.", set()),
        ("- Zorla - Gnome Bard - Missing", {"Zorla"}),
        ("pudding is stale\nsupper was bram's idea", set()),
    ],
)
def test_a_name_takes_in_none_of_its_neighbours(text, names):
    assert set(offered(text)) == names


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("House Durrow took the prisoner.", {"House Durrow": "faction"}),
        ("Mira works for the Ebony Hand.", {"Ebony Hand": "faction"}),
        ("Bram joined the Pale Hand.", {"Pale Hand": "faction"}),
        ("We are hunted by the Ebony Hand.", {"Ebony Hand": "faction"}),
        ("The Iron Road said no.", {"Iron Road": "faction"}),
        ("We found the Withered Hand in a chest.", {"Withered Hand": "item"}),
        ("Mira works for the Leaky Kettle Inn.", {"Leaky Kettle Inn": "location"}),
    ],
)
def test_a_group_is_told_by_its_first_word_or_by_how_it_is_dealt_with(text, kinds):
    assert offered(text) == kinds


def test_a_lady_is_no_alias_of_her_house():
    names = offered("House Durrow took the prisoner. Lady Maudrin Durrow was kidnapped.")

    assert names == {"House Durrow": "faction", "Lady Maudrin Durrow": "character"}


@pytest.mark.parametrize(
    "title", ["1a - Vellmoor", "0 - The Vellmoor", "02 Vellmoor", "3. Vellmoor"]
)
def test_a_page_is_known_without_the_prefix_that_sorts_it(title):
    page, read = Named(title, "location", id=1), sentences("They sailed to Vellmoor at dawn.")

    cast = Cast([page], read)

    assert (cast.named_in(read), cast.newcomers, cast.new_aliases) == ([page], {}, [])


def test_a_markdown_link_to_a_note_counts_as_a_wikilink():
    text = (
        "[Finchy](../NPCs/Oda%20Finch.md) took the [amulet](./Amulet.md), "
        "see [this](https://example.org/Rules.md) and ![that](Sketch.md)."
    )
    assert (aliases(text), offered(text)) == ({"Finchy": "Oda Finch"}, {"Amulet": "item"})


def test_the_next_item_of_a_list_is_no_first_line():
    text = "Clans: Durrow, Onyx, Maudrin\n\nThe Leaky Kettle Inn - Bram sent us here - Mira cooks"

    cards = {it.subject.name: (it.subject.kind, it.text) for it in found("entity", text)}

    assert (cards["Durrow"], cards["Leaky Kettle Inn"]) == (("faction", ""), ("location", ""))
