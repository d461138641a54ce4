"""What real write-ups suggest with no chat model, in a campaign that knows only the party.

    python -m benchmarks.write_ups SAMPLES

Each write-up of SAMPLES/write-ups/labelled.jsonl is saved as a session's wrap-up, and the
suggestions that wait afterwards are scored, whether they show or are folded away.

- An event is found if a log entry quotes most of its words and concerns one of those it is about.
  Only the best-ranked entries count: twice as many as the write-up has events.
- A relationship is found if a suggestion joins the same two, whatever its type.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from benchmarks.scratch import new_campaign, scratch_canonkeep, seconds
from benchmarks.write_up_names import score_names
from prose.names import loose_key
from prose.sentences import sentences
from prose.words import words_of

WriteUp = dict[str, Any]
ENTRIES_AN_EVENT = 2
TIMED_CHARACTERS = 6000
BARE_PARSE = "import spacy, sys; spacy.load(sys.argv[1])(sys.stdin.read())"


def suggestions(write_up: WriteUp, text: str, *, knows_names: bool = False) -> list[Any]:
    from enrichment.roster import pending_suggestions
    from enrichment.runs import enrich_by_rules
    from knowledge.entities import NewEntity, create_entities
    from knowledge.scenes.cast import set_in_party
    from shards.sources import create_source

    campaign = new_campaign(write_up["episode"])
    party = [NewEntity(name=a, kind="character", aliases=tuple(b)) for a, *b in write_up["party"]]
    for hero in create_entities(campaign, party):
        set_in_party(campaign, hero.pk, True)
    heroes = {spelling for member in write_up["party"] for spelling in member}
    others = [
        NewEntity(name=it["spellings"][0], kind=it["kind"], aliases=tuple(it["spellings"][1:]))
        for it in (write_up["names"] if knows_names else [])
        if not heroes.intersection(it["spellings"])
    ]
    create_entities(campaign, others)
    part = {"kind": "session_wrap_up", "title": "Session 1", "session": 1, "user": None}
    enrich_by_rules(create_source(campaign, text=text, **part))
    return list(pending_suggestions(campaign).order_by("-score", "id"))


def hurried(text: str, *, between: str) -> str:
    """In lower case, and with `between` in place of each full stop."""
    paragraphs = (sentences(paragraph) for paragraph in text.lower().split("\n\n"))
    return "\n\n".join(
        between.join(re.sub(r"\.(?!\w)", "", it) for it in each) for each in paragraphs
    )


def identities(write_up: WriteUp, names: Iterable[str]) -> set[str]:
    """The first labelled spelling of each name, which is found with or without its title."""
    from enrichment.language.namesakes import bare_words

    groups = [*write_up["party"], *(it["spellings"] for it in write_up["names"])]
    first = {tuple(bare_words(it)): group[0] for group in groups[::-1] for it in group}
    return {first.get(tuple(bare_words(name)), loose_key(name)) for name in names}


def score_events(write_up: WriteUp, offered: list[Any]) -> Counter[str]:
    entries = [it for it in offered if it.kind == "log_entry"]
    best = entries[: ENTRIES_AN_EVENT * len(write_up["events"])]
    counts = Counter(events=len(write_up["events"]), entries=len(entries))
    counts["shown"] = sum(not it.folded for it in entries)
    for event in write_up["events"]:
        about = identities(write_up, event["about"])
        for entry in (it for it in best if _overlaps(event["quote"], it.quote)):
            concerned = [entry.name, entry.target_name, *(name for name, *_ in entry.others)]
            # The labels know the party by its own name.
            is_the_partys = "The party" in concerned and about & _heroes_groups(write_up)
            if is_the_partys or about & identities(write_up, concerned):
                counts["found"] += 1
                break
    return counts


def _heroes_groups(write_up: WriteUp) -> set[str]:
    heroes = {spelling for member in write_up["party"] for spelling in member}
    ties = [it for it in write_up["relationships"] if it["a"] in heroes]
    return identities(write_up, (it["b"] for it in ties if it["what"] == "member of"))


def _overlaps(one: str, other: str) -> bool:
    """Whether half of the shorter one's runs of three words are in the other."""
    words = (words_of(text.lower()) for text in (one, other))
    ours, theirs = (set(zip(it, it[1:], it[2:], strict=False)) for it in words)
    return len(ours & theirs) * 2 >= max(1, min(len(ours), len(theirs)))


def score_ties(write_up: WriteUp, offered: list[Any]) -> Counter[str]:
    ties = [it for it in offered if it.kind == "relationship"]
    pairs = {frozenset(identities(write_up, (it.name, it.target_name))) for it in ties}
    labelled = write_up["relationships"]
    wanted = {frozenset(identities(write_up, (it["a"], it["b"]))) for it in labelled}
    heroes = identities(write_up, (member[0] for member in write_up["party"]))
    members = {
        frozenset(ends)
        for it in ties
        if it.type_name == "member_of"
        and heroes & (ends := identities(write_up, (it.name, it.target_name)))
    }
    right = pairs & wanted
    return Counter(
        ties=len(wanted), offered=len(pairs), right=len(right), members=len(right & members)
    )


def times_a_bare_parse(write_ups: list[WriteUp]) -> float:
    """Both load spaCy, so this has to come before anything else is read."""
    from enrichment.language.pipelines import parser_for

    text = "\n\n".join(it["text"] for it in write_ups)[:TIMED_CHARACTERS]
    bare = [sys.executable, "-c", BARE_PARSE, parser_for("en")._folder]
    subprocess.run(bare, input="", text=True, check=True)  # Into the disk's cache.
    before = seconds(subprocess.run, bare, input=text, text=True, check=True)
    ours = seconds(suggestions, write_ups[0], text)
    after = seconds(subprocess.run, bare, input=text, text=True, check=True)
    return ours / ((before + after) / 2)


def main(write_ups: list[WriteUp]) -> None:
    from enrichment.language.pipelines import models_for

    for model in models_for("en"):
        model.download()
    ratio = times_a_bare_parse(write_ups)
    events: dict[str, Counter[str]] = {}
    ties: Counter[str] = Counter()
    for write_up in write_ups:
        text = write_up["text"]
        offered = suggestions(write_up, text)
        ties += score_ties(write_up, offered)
        runs = {"as written": offered} | {
            f"in lower case, names known, {how}": suggestions(
                write_up, hurried(text, between=between), knows_names=True
            )
            for how, between in (("a line each", "\n"), ("run together", " "))
        }
        for how, cards in runs.items():
            events.setdefault(how, Counter()).update(score_events(write_up, cards))
    print(score_names(write_ups))
    for how, it in events.items():
        found, waiting, shown = (it[key] / it["events"] for key in ("found", "entries", "shown"))
        print(
            f"Events {how}: {found:.2f} of {it['events']} found. For each, "
            f"{waiting:.1f} entries wait, and {shown:.1f} show."
        )
    found, precision = ties["right"] / ties["ties"], ties["right"] / max(1, ties["offered"])
    print(
        f"Relationships: {found:.2f} of {ties['ties']} found, at a precision of {precision:.2f}. "
        f"Of those {ties['right']}, {ties['members']} are a hero's membership."
    )
    print(f"{TIMED_CHARACTERS:,} characters: {ratio:.1f} times spaCy's bare load and parse.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    lines = (Path(sys.argv[1]) / "write-ups" / "labelled.jsonl").read_text().splitlines()
    with scratch_canonkeep():
        main([json.loads(line) for line in lines])
