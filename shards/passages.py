"""Keeps a source's shards in step with its passages, touching only those that changed."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from rapidfuzz import fuzz, process

from campaigns.canon_lock import changing_canon
from campaigns.models import Campaign, Source, SourceKind
from prose.sameness import cut_hash
from shards.cutting import cut
from shards.models import Flag, Shard, ShardRole, ShardText, Status
from shards.placements import place_new_passages
from shards.quotes import follow_quotes
from shards.readers.document import Passage
from shards.readers.markdown import read_markdown
from shards.store import (
    NewShard,
    add_shards,
    delete_shards,
    mark_changed,
    rewrite_shards,
    set_flag,
    update_shards,
)

LEAST_LIKENESS = 60
# Beyond this many comparisons the text was replaced, not edited.
MOST_COMPARISONS = 40_000

Pair = tuple[Shard, NewShard]


@dataclass
class PassageChanges:
    added: list[Shard] = field(default_factory=list)
    edited: list[Shard] = field(default_factory=list)
    vanished: list[Shard] = field(default_factory=list)
    kept: int = 0


def cut_markdown(markdown: str) -> list[Passage]:
    return cut(read_markdown(markdown)) if markdown.strip() else []


def sync_passages(
    source: Source,
    passages: Sequence[Passage],
    *,
    user: User | None = None,
    as_edit: bool = True,
) -> PassageChanges:
    """Make the source's shards match these passages.

    As an edit, a reworded passage corrects its shard and a removed one is deleted. As a file's new
    version, changed text is a new shard, and approved text that vanished is only flagged.
    """
    campaign, moment = source.campaign, source.moment
    drafts = [_draft(source, passage, at, moment) for at, passage in enumerate(passages)]
    stored = Shard.unfiltered.filter(source=source, role=ShardRole.PASSAGE)
    if not stored.exists():
        # A first reading needs no lock unless it is approved, so a long one holds nobody up.
        added = add_shards(campaign, drafts, user=user)
        place_new_passages(source, added)
        return PassageChanges(added=added)

    with changing_canon(campaign):
        old = list(stored.select_related("content").order_by("position", "id"))
        former = {shard.pk: shard.text for shard in old}
        same, old, drafts = _pair_unchanged(old, drafts)
        edited, old, drafts = _pair_edited(old, drafts) if as_edit else ([], old, drafts)
        _update(source, same, edited, as_edit)
        if source.resource_id and (source.pre_approved or not as_edit):
            _hold_back_overruled(old, drafts)
        added = add_shards(campaign, drafts, user=user)
        place_new_passages(source, added)
        vanished = [] if as_edit else [shard for shard in old if shard.status == Status.APPROVED]
        gone = list({shard.pk for shard in old} - {shard.pk for shard in vanished})
        now = [shard.content for shard in (*(shard for shard, _ in same + edited), *added)]
        follow_quotes(campaign, [*gone, *(shard.pk for shard, _ in edited)], now, former)
        delete_shards(campaign, gone)
        if not as_edit:
            set_flag(campaign, [shard.pk for shard, _ in same], Flag.VANISHED, on=False)
            set_flag(campaign, [shard.pk for shard in vanished], Flag.VANISHED)
        return PassageChanges(added, [shard for shard, _ in edited], vanished, len(same))


def add_first_passages(
    campaign: Campaign, cuts: Sequence[tuple[Source, Sequence[Passage]]], *, user: User | None
) -> None:
    """As `sync_passages`, for many sources that are new, and so have no shards or reveals yet."""
    drafts = [
        _draft(source, passage, position, source.moment)
        for source, passages in cuts
        for position, passage in enumerate(passages)
    ]
    add_shards(campaign, drafts, user=user)


def _draft(source: Source, passage: Passage, position: int, moment: int | None) -> NewShard:
    from_file = source.resource_id is not None
    name = source.title
    if source.kind == SourceKind.RESOURCE:
        name = name.rpartition(".")[0] or name
    return NewShard(
        title=passage.headings[-1] if passage.headings else name,
        text=passage.text,
        status=Status.APPROVED if source.pre_approved else Status.STAGING,
        role=ShardRole.PASSAGE,
        source=source,
        standing=source.standing,
        secret=passage.secret,
        moment=moment,
        position=position,
        headings=passage.headings,
        page=passage.page,
        entity_type=passage.entity_type,
        confidence=passage.confidence if from_file else 1.0,
        flags=passage.flags if from_file else (),
    )


def _pair_unchanged(
    old: list[Shard], drafts: list[NewShard]
) -> tuple[list[Pair], list[Shard], list[NewShard]]:
    by_text: dict[tuple[str, bool], deque[Shard]] = defaultdict(deque)
    for shard in old:
        by_text[shard.content.cut_hash, shard.secret].append(shard)
    pairs, new = [], []
    for draft in drafts:
        if twins := by_text[draft.cut_hash, draft.secret]:
            pairs.append((twins.popleft(), draft))
        else:
            new.append(draft)
    return pairs, [shard for twins in by_text.values() for shard in twins], new


def _pair_edited(
    old: list[Shard], drafts: list[NewShard]
) -> tuple[list[Pair], list[Shard], list[NewShard]]:
    """Pair by likeness, or a rewritten passage by its place. Secret never pairs with open."""
    if not 0 < len(old) * len(drafts) <= MOST_COMPARISONS:
        return [], old, drafts
    likeness = process.cdist([s.text for s in old], [d.text for d in drafts], scorer=fuzz.ratio)
    choices = []
    for i, shard in enumerate(old):
        for j, draft in enumerate(drafts):
            in_place = (shard.position, shard.content.headings) == (
                draft.position,
                [*draft.headings],
            )
            alike = likeness[i, j] >= LEAST_LIKENESS or shard.text in draft.text
            if (in_place or alike) and shard.secret == draft.secret:
                choices.append((-likeness[i, j], i, j))
    olds = {i: shard for i, shard in enumerate(old) if shard.status != Status.REJECTED}
    news = dict(enumerate(drafts))
    pairs = [(olds.pop(i), news.pop(j)) for _, i, j in sorted(choices) if i in olds and j in news]
    paired = {shard.pk for shard, _ in pairs}
    return pairs, [shard for shard in old if shard.pk not in paired], list(news.values())


def _hold_back_overruled(old: list[Shard], drafts: list[NewShard]) -> None:
    """A file must not bring back, slightly reworded, what the GM has changed or rejected."""
    overruled = [
        shard.text
        for shard in old
        if shard.lineage or shard.status == Status.REJECTED or Flag.OVERRULED in shard.content.flags
    ]
    for draft in drafts if len(overruled) * len(drafts) <= MOST_COMPARISONS else ():
        if process.extractOne(
            draft.text, overruled, scorer=fuzz.ratio, score_cutoff=LEAST_LIKENESS
        ):
            draft.status, draft.flags = Status.STAGING, [*draft.flags, Flag.OVERRULED.value]


def _update(source: Source, same: list[Pair], edited: list[Pair], as_edit: bool) -> None:
    campaign, moment = source.campaign, source.moment
    rewritten = [_rewritten(shard.content, draft) for shard, draft in edited]
    for shard, draft in same:
        content = shard.content
        # The hash overlooks case and spacing, which an author's edit may be all about.
        respelt = (
            as_edit and content.text != draft.text and cut_hash(content.text) == draft.cut_hash
        )
        moved = content.headings != [*draft.headings] or content.page != draft.page
        renamed = as_edit and not draft.headings and content.title != draft.title
        if respelt or moved or renamed:
            content.title, content.headings = draft.title, [*draft.headings]
            content.page, content.text = draft.page, draft.text if respelt else content.text
            rewritten.append(content)
    rewrite_shards(campaign, rewritten)

    reordered = [(s, draft.position) for s, draft in same + edited if s.position != draft.position]
    for shard, position in reordered:
        shard.position = position
    Shard.unfiltered.bulk_update([shard for shard, _ in reordered], ["position"], batch_size=500)
    if reordered and source.kind == SourceKind.ABOUT:
        mark_changed(campaign, [shard.pk for shard, _ in reordered])
    stale = [s.pk for s, _ in same + edited if (s.standing, s.moment) != (source.standing, moment)]
    update_shards(campaign, stale, standing=source.standing, moment=moment)


def _rewritten(content: ShardText, draft: NewShard) -> ShardText:
    content.title, content.text, content.headings = draft.title, draft.text, [*draft.headings]
    content.entity_type, content.cut_hash = draft.entity_type, draft.cut_hash
    return content
