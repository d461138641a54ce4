import pytest

from enrichment.agents import SUB_AGENTS
from enrichment.findings import PARTY, Finding, KnownType, Named, OpenHook
from enrichment.language.pipelines import parser_for
from enrichment.language.retelling import retold
from enrichment.ranking import FAINT, score
from prose.sentences import split_sentences
from tests.enrichment.briefings import briefing, sentences

KNOWN = [
    Named("Ilse Varn", "character", description="A smuggler. She is alive.", id=1),
    Named("Bram", "character", id=2),
    Named("Hope", "character", id=3),
    Named("The Ashen Hand", "faction", id=4),
    Named("Kest", "location", id=5),
    Named("The Gull", "location", id=6),
    Named("Sunblade", "item", id=7),
]


def found(agent, text, known=KNOWN, **options):
    return SUB_AGENTS[agent].find(briefing(text, known, **options), None)


def ties(text, **options):
    findings = found("relationship", text, **options)
    return {(it.subject.name, it.type, it.target.name) for it in findings}


@pytest.mark.parametrize(
    ("text", "tie"),
    [
        ("Bram secretly works for the Ashen Hand.", ("Bram", "works_for", "The Ashen Hand")),
        ("Ilse hired Bram.", ("Bram", "works_for", "Ilse Varn")),
        ("The Gull is owned by Bram.", ("Bram", "owns", "The Gull")),
        ("They met Bram, the owner of the Gull.", ("Bram", "owns", "The Gull")),
        ("Bram is Ilse's son.", ("Ilse Varn", "parent_of", "Bram")),
        ("Ilse's father, Bram, waved.", ("Bram", "parent_of", "Ilse Varn")),
        ("We met Ilse, a smuggler. She lives in Kest.", ("Ilse Varn", "located_at", "Kest")),
        ("The Gull is a tavern in Kest.", ("The Gull", "located_at", "Kest")),
        ("Bram runs the Ashen Hand.", ("Bram", "rules", "The Ashen Hand")),
        ("The Ashen Hand operates in Kest.", ("The Ashen Hand", "located_at", "Kest")),
        ("Bram, a knight of the Ashen Hand, slept.", ("Bram", "member_of", "The Ashen Hand")),
        ("Bram and Hope are old friends.", ("Bram", "friend_of", "Hope")),
        ("Bram wed Ilse.", ("Bram", "married_to", "Ilse Varn")),
        ("Bram moved to Kest.", ("Bram", "located_at", "Kest")),
        ("ilse is brams mother", ("Ilse Varn", "parent_of", "Bram")),
        ("Bram swings Sunblade.", ("Bram", "owns", "Sunblade")),
        ("bram joins us", ("Bram", "member_of", PARTY.name)),
        ("Bram - mayor of Kest", ("Bram", "rules", "Kest")),
        ("Bram drew his Sunblade.", ("Bram", "owns", "Sunblade")),
    ],
)
def test_a_stated_relationship_is_found_the_right_way_round(text, tie):
    assert ties(text) == {tie}


@pytest.mark.parametrize(
    "text",
    [
        "Bram does not work for the Ashen Hand.",
        "Bram never joined the Ashen Hand.",
        "Maybe Bram killed Ilse.",
        "Rumour has it that Bram owns the Gull.",
        "If pressed, Bram betrayed Ilse.",
        "Bram owns the Gull?",
        "Bram is the former owner of the Gull.",
        "Bram and Ilse talked. She owns the Gull.",
        "All hope left Kest.",
        "- [ ] Find Bram wounded",
        "- [ ] Bram joins the Ashen Hand\n  - Bram kills Ilse",
        "Rumour: Bram killed Ilse",
    ],
)
def test_denials_guesses_and_unclear_pronouns_give_no_tie_or_event(text):
    assert ties(text) == set()
    assert [it for it in found("log_entry", text) if not it.opens_hook] == []


def test_a_campaigns_own_type_is_found_by_its_label():
    types = [KnownType("sworn_to", "holds_oath_of", "sworn to", "holds the oath of")]
    assert ties("Ilse holds the oath of Bram.", types=types) == {("Bram", "sworn_to", "Ilse Varn")}


def test_events_are_logged_and_states_are_not():
    text = "Bram stole the ledger. Bram fears deep water. Ilse was tired. Ilse is no longer alive."

    assert [it.text for it in found("log_entry", text)] == ["Bram stole the ledger."]


def test_what_is_only_planned_is_not_logged():
    assert found("log_entry", "Bram attacks the party.", happened=False) == []
    assert len(found("log_entry", "Bram attacks the party.")) == 1


def entries(text, **options):
    return found("log_entry", text, **options)


def test_table_talk_is_at_most_folded_away():
    text = "Pizza came, Bram left early. Ilse rolled a 3. We took a break."

    assert all(it.confidence < 0.5 for it in entries(text))


def test_what_turns_out_is_logged_without_those_words():
    assert [it.text for it in entries("turns out bram is a redcap!!!!")] == ["Bram is a redcap."]


def test_a_question_about_unnamed_others_is_no_hook():
    assert not any(it.opens_hook for it in entries("We saw riders.\n\nAre they after Bram?"))


def test_a_chat_models_effects_are_kept_only_where_they_suit():
    text = "Ilse slew Bram in Kest, and took the Sunblade. Hope is her pony."
    notes = briefing(text, KNOWN, hooks=[OpenHook(9, "Stop Bram"), OpenHook(8, "Mend the roof")])
    slain = {"quote": "Ilse slew Bram", "event": "Ilse slew Bram in Kest."}
    taken = {"quote": "took the Sunblade", "event": "Ilse took the Sunblade."}
    events = [
        {"entity": "Bram", "died": True, "holder": "Ilse", "settles": 1, **slain},
        {"entity": "Sunblade", "died": True, "holder": "Ilse", "settles": 2, **taken},
    ]
    tie = {"quote": "Hope is her pony", "source": "Ilse", "type": "owns", "target": "Hope"}
    labelled = [tie | {"label": "pony"}, tie | {"label": "warhorse"}]

    def checked(agent, **reply):
        return SUB_AGENTS[agent].check(SUB_AGENTS[agent].output(**reply), notes)

    death, gain = checked("log_entry", events=events)

    assert (death.status, death.holder, death.resolves, len(death.others)) == ("dead", None, 9, 2)
    assert (gain.status, gain.holder.name, gain.resolves) == ("", "Ilse Varn", None)
    assert [it.label for it in checked("relationship", relationships=labelled)] == ["pony", ""]


def test_a_passing_visit_is_no_tie():
    assert ties("Bram joined the Ashen Hand for dinner.") == set()


def test_a_tie_keeps_the_gms_own_word_unless_the_type_says_it():
    pony, owner = found(
        "relationship", "- hope is [[Bram|bram]]'s pony\n- bram is the owner of the Gull"
    )

    assert (pony.subject.name, pony.type, pony.target.name) == ("Bram", "owns", "Hope")
    assert (pony.label, owner.label) == ("pony", "")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("Bram wed Ilse.", "wed"),
        ("Bram is Ilse's brother.", "brother of"),
        ("Bram and Hope join the party.", ""),
        ("Bram is a tanner from Kest.", ""),
    ],
)
def test_a_label_stands_for_a_missing_type_or_adds_to_the_type(text, label):
    assert {it.label for it in found("relationship", text)} == {label}


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("Bram - Gnome Bard - Dead", "Bram - Gnome Bard - Dead."),
        ("Bram visited his mother. He robbed her.", "Bram robbed his mother."),
        (
            "Utterly exhausted, they return to Kest.",
            "Utterly exhausted, the party returns to Kest.",
        ),
        ("Bram lit a fire that kept the thieves away. They met Ilse.", "The party met Ilse."),
        ("Hope woke. Bram persuaded Ilse to arm him.", "Bram persuaded Ilse to arm him."),
        ("We all found the vault.", "The party found the vault."),
        ("Bram and Hope talked. He burned the Gull.", "He burned the Gull."),
    ],
)
def test_no_more_is_reworded_than_is_sure_and_needed(text, told):
    assert retold(briefing(text, KNOWN).lines[-1].reading) == told


@pytest.mark.parametrize(
    "text",
    [
        "Bram met Hope. He burned down the Gull.",
        "Bram robbed the mint in Kest - a big reward - ask Ilse",
    ],
)
def test_an_entry_in_doubtful_words_is_folded_even_when_there_is_room(text):
    assert score(entries(text)[-1], briefing(text, KNOWN).cast) < FAINT


def test_a_first_line_counts_by_how_much_it_tells_and_a_heading_counts_too():
    text = "## On to Marrowgate\n\n" + "We walked on in the rain for another long day. " * 40
    notes = briefing(f"{text} We reached Marrowgate, and later on we saw Dunwick.")
    city, village = (
        next(it for it in notes.named if it.name == n) for n in ("Marrowgate", "Dunwick")
    )

    def scored(named, line=""):
        return score(Finding("entity", named, notes.sentences[-1], line), notes.cast)

    full = scored(village, "A village of eel fishers on the marsh.")
    assert scored(village) < scored(village, "Village.") < full
    assert scored(city) == Finding("entity", city, notes.sentences[0]).confidence


def test_a_death_sets_the_status_in_words_that_stand_alone():
    *_, death = entries("bram grabbed the bag\n[[Ilse Varn|ilse]] killed him and we run!!!")

    assert (death.subject.name, death.status) == ("Bram", "dead")
    assert death.text == "Ilse Varn killed Bram and the party runs."
    assert [it.name for it in death.others] == ["Ilse Varn", PARTY.name]


def test_a_status_is_offered_only_where_it_changes():
    def statuses(text, **options):
        return [it.status for it in entries(text, **options) if it.status]

    assert statuses("Bram died. Ilse slew Bram. Hope resurrected Bram.") == ["dead", "alive"]
    assert statuses("Hope revived Bram.") == statuses("Bram died.", dead={2}) == []


def test_a_thing_that_changes_hands_gets_its_holder_and_no_tie_besides():
    text = "ilse gave bram the sunblade"
    (entry,) = entries(text)

    assert (entry.subject.name, entry.holder.name, ties(text)) == ("Sunblade", "Bram", set())


def test_a_bullet_without_a_subject_is_about_the_one_above_it_or_else_the_party():
    text = "- Bram entered the vault\n  - Stole the crown jewels\n- Burned down the Gull"

    assert [it.text for it in entries(text)][-2:] == [
        "Bram stole the crown jewels.",
        "The party burned down the Gull.",
    ]


def test_a_line_that_runs_on_is_logged_event_by_event():
    line = (
        "bram stole the ledger from the harbour office during the night ilse betrayed the ashen "
        "hand to the city watch for a bag of gold bram burned down the gull and fled over the river"
    )

    assert [it.subject.name for it in entries(line)] == ["Bram", "Ilse Varn", "Bram"]


@pytest.mark.parametrize(
    "text",
    ["we promised ilse to find her brother", "Who paid Bram?", "ilse asked us to rescue bram"],
)
def test_a_promise_a_task_or_an_open_question_opens_a_hook(text):
    assert [it.opens_hook for it in entries(text)] == [True]


@pytest.mark.parametrize(
    ("hook", "settles", "leaves_open"),
    [
        ("Rescue Bram from the mine", "We saved Bram.", "We failed to rescue Bram."),
        ("Who killed Hope?", "Turns out Ilse murdered Hope.", "Ilse buried Hope."),
        ("Bram is missing", "We found Bram in a cellar.", "We found Ilse in a cellar."),
        (
            "The party promised to recover the ledger",
            "We recovered the ledger.",
            "We lost the map.",
        ),
    ],
)
def test_a_hook_looks_resolved_once_what_it_set_out_is_done(hook, settles, leaves_open):
    hooks = [OpenHook(8, "Repair the bridge"), OpenHook(9, hook)]

    assert [it.resolves for it in entries(settles, hooks=hooks)] == [9]
    assert not any(it.resolves for it in entries(leaves_open, hooks=hooks))


@pytest.mark.parametrize(
    ("text", "opens"),
    [
        ("We promised Ilse to find Bram.", False),
        ("We swore to Ilse to find Bram.", False),
        ("We promised Ilse to find Hope.", True),
    ],
)
def test_a_promise_made_again_neither_settles_its_hook_nor_opens_another(text, opens):
    words = "The party promised Ilse to find Bram"
    offered = entries(text, hooks=[OpenHook(9, words, f"{words}.")])

    assert any(it.opens_hook for it in offered) == opens
    assert not any(it.resolves for it in offered)


def test_prep_is_not_logged_wherever_it_stands():
    text = "## Play\n\nBram stole the ledger.\n\n## Next session\n\nBram kills Ilse."

    assert [it.text for it in entries(text)] == ["Bram stole the ledger."]
    assert entries("Bram killed Ilse.", happened=False, planned=True) == []


def test_a_group_is_the_party_only_if_the_story_follows_it():
    ours = "Grey Company decide to rest. Bram keeps watch. The rest of Grey Company make camp."
    theirs = "Grey Company ambush the party. Bram keeps watch. Grey Company burn the camp."
    known = [*KNOWN, Named("Grey Company", "faction", id=9)]

    assert ties(ours, known=known, party={2}) == {("Bram", "member_of", "Grey Company")}
    assert ties(theirs, known=known, party={2}) == set()


def test_another_language_gets_events_by_its_parse():
    parser_for("de").download()
    text = "Bram hat Ilse in Kest verraten. Hope hat Bram nicht gefunden. Hope bestahl Ilse."

    assert [it.subject.name for it in entries(text, language="de")] == ["Bram", "Hope"]


def test_without_the_models_only_plain_past_deeds_are_offered(no_parser):
    text = "Bram robbed Ilse. Bram never paid Ilse. Bram works for Ilse."

    assert ([it.text for it in entries(text)], ties(text)) == (["Bram robbed Ilse."], set())


def test_lines_without_full_stops_are_sentences_and_wrapped_prose_is_not_cut():
    assert len(sentences("we met bram\nhe hit us\nwe ran")) == 3
    assert len(sentences("We met a miller who had\nnothing to say.")) == 1


@pytest.mark.parametrize(
    "first", ["Prof. Pell met\n> Bram.", "He waited... and left.", "See [[St. Ives. North]] now."]
)
def test_wrapping_abbreviations_and_links_do_not_end_a_sentence(first):
    assert split_sentences(f"{first} Rain fell.") == [first, "Rain fell."]
