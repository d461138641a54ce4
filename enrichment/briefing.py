"""What one call of a sub-agent, or of its rule-based twin, has to go on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from enrichment.cast import Cast
from enrichment.findings import KnownType, Named
from enrichment.text.packing import Batch, as_prose, sentences_in
from enrichment.text.sentences import Sentence
from prose.stems import content_stems


@dataclass(frozen=True)
class Briefing:
    """`happened` says that the text records play. `terse` says that it is a short note, in which
    every line was worth writing down."""

    batch: Batch
    cast: Cast
    types: Sequence[KnownType] = ()
    happened: bool = True
    terse: bool = False

    @cached_property
    def sentences(self) -> list[Sentence]:
        return sentences_in(self.batch)

    @cached_property
    def named(self) -> list[Named]:
        return self.cast.named_in(s for part in self.batch for s in part.lead_in + part.sentences)

    @cached_property
    def stems(self) -> frozenset[str]:
        names = " ".join(named.name for named in self.named)
        return content_stems(f"{names} {as_prose(self.sentences)}")

    def as_data(self) -> dict[str, object]:
        parts = [
            ({"earlier": as_prose(part.lead_in)} if part.lead_in else {})
            | {"text": as_prose(part.sentences)}
            for part in self.batch
        ]
        return {"notes": parts}
