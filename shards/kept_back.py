"""What the GM keeps from the readers of a revealed source stays so when it is written again."""

from collections.abc import Iterable, Mapping, Sequence

from django.db.models import Exists, OuterRef

from campaigns.models import Source
from prose.sameness import cut_hash
from prose.splicing import bare_sentences
from shards.held_back import doubts_in
from shards.models import Placement, Shard, SourcePlacement, Status
from shards.versions import AS_WRITTEN

# A shorter sentence, such as "Long rest.", comes again by chance.
FEWEST_WORDS = 3


def remember_kept_back(source: Source, former: Mapping[Shard, str], now: Iterable[str]) -> None:
    """Note the sentences that leave the source unread. `former` has what each shard said."""
    canon = {it.pk: text for it, text in former.items() if _is_open_canon(it)}
    revealed = SourcePlacement.objects.of(source.campaign).filter(source=source)
    remaining = _hashes(now) if canon else set()
    for placed in revealed if canon else ():
        known = Placement.unfiltered.filter(shard__any=list(canon), dataset=placed.dataset_id)
        unread = canon.keys() - set(known.values_list("shard", flat=True))
        if lost := _hashes(canon[pk] for pk in unread) - remaining - set(placed.kept_back):
            placed.kept_back += sorted(lost)
            placed.save(update_fields=["kept_back"])


def kept_from(source: Source, placed: SourcePlacement, new: Sequence[Shard]) -> set[int]:
    """Those that bring such a sentence back, or stand under a heading that is all kept back."""
    closed, remembered = _closed_headings(source, placed, new), set(placed.kept_back)
    return {
        shard.pk
        for shard in new
        if closed.intersection(_paths(shard.content.headings))
        or (remembered and remembered & _hashes([shard.text]))
    }


def _closed_headings(
    source: Source, placed: SourcePlacement, new: Sequence[Shard]
) -> set[tuple[str, ...]]:
    if not any(shard.content.headings for shard in new):
        return set()
    is_known = Exists(Placement.unfiltered.filter(shard=OuterRef("pk"), dataset=placed.dataset_id))
    old = Shard.unfiltered.filter(AS_WRITTEN, source=source, secret=False, status=Status.APPROVED)
    old = old.exclude(pk__in=[shard.pk for shard in new])
    unread = list(old.filter(~is_known).select_related("content"))
    # A doubt covers its own words only.
    doubts = doubts_in(source, unread)
    closed = {path for it in unread if it.pk not in doubts for path in _paths(it.content.headings)}
    read = old.filter(is_known).values_list("content__headings", flat=True) if closed else ()
    return closed.difference(*map(_paths, read))


def _paths(headings: Sequence[str]) -> list[tuple[str, ...]]:
    return [tuple(headings[: depth + 1]) for depth in range(len(headings))]


def _is_open_canon(shard: Shard) -> bool:
    return shard.status == Status.APPROVED and not shard.secret


def _hashes(texts: Iterable[str]) -> set[str]:
    sentences = (sentence for text in texts for sentence in bare_sentences(text))
    return {cut_hash(it) for it in sentences if len(it.split()) >= FEWEST_WORDS}
