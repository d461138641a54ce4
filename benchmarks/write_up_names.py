"""How many of a write-up's names are offered as pages, and with which kind.

    python -m benchmarks.write_up_names SAMPLES

`benchmarks.write_ups` prints the same beside events and relationships. The campaign knows only the
party. A name is found if a card offers one of its spellings, with or without a title.
"""

import json
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import django

from prose.names import loose_key

if TYPE_CHECKING:
    from enrichment.findings import Finding


@dataclass
class NameScores:
    mattering: int = 0
    found: int = 0
    right_kind: int = 0
    offered: int = 0
    labelled: int = 0
    offered_mattering: int = 0
    described: int = 0

    def add(self, write_up: dict[str, Any], findings: Iterable["Finding"]) -> None:
        """`write_up` is a line of `labelled.jsonl`, and `findings` the entity sub-agent's."""
        cards = {it.subject.name: it for it in findings if it.kind == "entity" and not it.target}
        party = {loose_key(spelling) for member in write_up["party"] for spelling in member}
        names = [it for it in write_up["names"] if not party & {*map(loose_key, it["spellings"])}]
        for name in (it for it in names if it["matters"]):
            kinds = [card.subject.kind for card in cards.values() if _offers(card, name)]
            self.mattering += 1
            self.found += bool(kinds)
            self.right_kind += kinds[:1] == [name["kind"]]
        for card in cards.values():
            meant = [name for name in names if _offers(card, name)]
            self.offered += 1
            self.labelled += bool(meant)
            self.offered_mattering += any(name["matters"] for name in meant)
            self.described += card.introduces

    def __str__(self) -> str:
        offered = max(1, self.offered)
        return (
            f"Names that matter: {self.found / max(1, self.mattering):.2f} of {self.mattering} "
            f"found, {self.right_kind / max(1, self.found):.2f} of those with the right kind.\n"
            f"Of {self.offered} offered, {self.labelled / offered:.2f} are names, "
            f"{self.offered_mattering / offered:.2f} matter, "
            f"and {self.described / offered:.2f} have a first line that says what they are."
        )


def _offers(card: "Finding", name: dict[str, Any]) -> bool:
    from enrichment.language.namesakes import bare_words

    offered = [bare_words(it) for it in (card.subject.name, *card.subject.aliases)]
    return any(bare_words(spelling) in offered for spelling in name["spellings"])


def names_offered(write_up: dict[str, Any]) -> list["Finding"]:
    from enrichment.briefing import Briefing
    from enrichment.cast import Cast
    from enrichment.findings import Named
    from enrichment.rules.new_entities import find_entities
    from enrichment.text.packing import pack
    from enrichment.text.sentences import PassageText, sentences_of

    party = [
        Named(name, "character", tuple(aliases), id=number)
        for number, (name, *aliases) in enumerate(write_up["party"], start=1)
    ]
    sentences = sentences_of([PassageText(0, write_up["text"])])
    cast = Cast(party, sentences)
    return [
        it for batch in pack(sentences, sentences) for it in find_entities(Briefing(batch, cast))
    ]


def score_names(write_ups: Iterable[dict[str, Any]]) -> NameScores:
    scores = NameScores()
    for write_up in write_ups:
        scores.add(write_up, names_offered(write_up))
    return scores


def main(samples: Path) -> None:
    from enrichment.language.pipelines import models_for

    for model in models_for("en"):
        model.download()
    lines = (samples / "write-ups" / "labelled.jsonl").read_text().splitlines()
    print(score_names(map(json.loads, lines)))


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    django.setup()
    main(Path(sys.argv[1]))
