"""Who reads a sentence and since when, whether it stands in a fact or in a page's passage."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from campaigns.models import Campaign, Source
from knowledge.models import Fact
from knowledge.pages.parts import key_of
from knowledge.pages.restating import words_of
from prose.splicing import bare_sentences
from shards.models import Placement, Shard, ShardRole, Status, Withholding
from shards.placements import conceal_shards, datasets_named, reveal_shards, withhold_shards
from shards.reconciling.parting import part_passages
from shards.staging import shards_for_review
from shards.store import update_shards

ALWAYS = -1


@dataclass(frozen=True)
class Readers:
    """By default the GM alone, at any time."""

    moment: int | None = None
    since: frozenset[tuple[int, int]] = frozenset()  # each dataset, and from which moment
    withheld: frozenset[int] = frozenset()

    def include(self, others: "Readers", world: int) -> bool:
        """Whether each of the others reads this too, and as early."""
        return self.withheld <= others.withheld and all(
            any(own in (dataset, world) and start <= moment for own, start in self.since)
            for dataset, moment in others.since
        )


def world_of(campaign: Campaign) -> int:
    return datasets_named(campaign, ["world"])[0]


def readers_of(shards: Iterable[Shard]) -> dict[int, Readers]:
    moments = {shard.pk: shard.moment for shard in shards}
    since, withheld = defaultdict(set), defaultdict(set)
    placed = Placement.unfiltered.filter(shard__any=list(moments), innate=False)
    for pk, dataset, moment in placed.values_list("shard", "dataset", "moment"):
        since[pk].add((dataset, max(it for it in (moment, moments[pk], ALWAYS) if it is not None)))
    rows = Withholding.unfiltered.filter(shard__any=list(moments))
    for pk, dataset in rows.values_list("shard", "dataset"):
        withheld[pk].add(dataset)
    return {
        pk: Readers(moment, frozenset(since[pk]), frozenset(withheld[pk]))
        for pk, moment in moments.items()
    }


def readers_by_sentence(versions: Sequence[Fact]) -> dict[str, Readers]:
    """For each sentence of the last version: those whose own latest version has it too."""
    readers = readers_of(it.shard for it in versions)
    keys = {it.pk: {*map(key_of, bare_sentences(words_of(it)))} for it in versions}
    found = {}
    for key in keys[versions[-1].pk]:
        since: dict[int, int] = {}
        having = [readers[it.pk] for it in versions if key in keys[it.pk]]
        for version in versions:
            for dataset, moment in readers[version.pk].since:
                if key in keys[version.pk]:
                    since[dataset] = min(moment, since.get(dataset, moment))
                else:
                    since.pop(dataset, None)
        withheld = frozenset.intersection(*(it.withheld for it in having if it.since or not since))
        found[key] = Readers(having[0].moment, frozenset(since.items()), withheld)
    return found


def passages_of_note(note: Source) -> list[Shard]:
    passages = shards_for_review(note.campaign).filter(source=note, role=ShardRole.PASSAGE)
    return list(passages.exclude(status=Status.REJECTED).order_by("position", "id"))


def give_readers(campaign: Campaign, shard_id: int, readers: Readers) -> None:
    conceal_shards(campaign, [shard_id])
    for dataset, moment in readers.since:
        reveal_shards(campaign, [shard_id], [dataset], moment=None if moment == ALWAYS else moment)
    withhold_shards(campaign, [shard_id], readers.withheld)


def give_sentences_readers(
    note: Source, readers: Mapping[tuple[str, bool], Readers], earlier: Iterable[Shard]
) -> None:
    """`readers` is by a sentence's key and secrecy. Any other that is new is the GM's alone."""
    old = {(key_of(it), shard.secret) for shard in earlier for it in bare_sentences(shard.text)}

    def wanted(shard: Shard, sentence: str) -> Readers | None:
        said = key_of(sentence), shard.secret
        if said in old:
            return None
        if said in readers or not shard.secret:
            return readers.get(said, Readers())
        # A callout's passage is cut at each line, where a fact's sentence may go on.
        around = {it for (key, secret), it in readers.items() if secret and said[0] in key}
        return around.pop() if len(around) == 1 else Readers()

    for shard, theirs in part_passages(note, passages_of_note(note), wanted):
        if theirs is not None:
            give_readers(note.campaign, shard.pk, theirs)
            if note.session_id is None and theirs.moment != shard.moment:
                update_shards(note.campaign, [shard.pk], moment=theirs.moment)
