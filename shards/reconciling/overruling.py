"""A file must not undo what the GM has done here, unless the GM says so."""

from collections.abc import Sequence

from campaigns.models import Source
from prose.alignment import Kinship, align
from prose.merging import merged
from prose.splicing import bare_sentences
from shards.models import Flag, Shard, ShardRole, Status
from shards.reconciling.carrying import later_versions
from shards.reconciling.pieces import Piece, has_own_edit
from shards.staging import shards_for_review
from shards.store import NewShard


def repeat_own_edit(edited: Shard, draft: NewShard) -> bool:
    """Make the GM's edit of a shard in its new text too. Returns whether all of it could be."""
    merge = merged(edited.content.as_arrived, edited.text, draft.text)
    text = merge.text.strip()
    if text not in ("", draft.text):
        draft.as_arrived, draft.text = draft.text, text
    return bool(text) and not merge.clashed


class Overruling:
    """The GM's edits, retractions and changes in one source."""

    def __init__(self, source: Source, old: Sequence[Shard]) -> None:
        rejected = shards_for_review(source.campaign).filter(
            source=source, role=ShardRole.STATEMENT, status=Status.REJECTED
        )
        self.retracted = [it for shard in rejected for it in bare_sentences(shard.text)]
        self.versions = later_versions(source.campaign, old)
        self.is_at_stake = bool(self.retracted) or any(
            shard.lineage or shard.status == Status.REJECTED or has_own_edit(shard) for shard in old
        )

    def apply_to(self, piece: Piece, edited: Shard | None) -> None:
        """Make the GM's edit again in a changed piece, and flag it if the file is at odds."""
        draft, origin = piece.draft, piece.origin
        clashed = False
        if edited and edited.content.as_arrived:
            clashed = not repeat_own_edit(edited, draft)
        elif edited:
            clashed = True
        if clashed or self._repeats_retracted(piece) or (origin and self._undoes(piece, origin)):
            draft.flags = [*draft.flags, Flag.OVERRULED.value]

    def _repeats_retracted(self, piece: Piece) -> bool:
        news = [sentence for sentence in piece.news if sentence in piece.draft.text]
        kins = align(self.retracted, news).values() if self.retracted and news else ()
        return any(kin.kinship != Kinship.IN_ITS_PLACE for kin in kins)

    def _undoes(self, piece: Piece, origin: Shard) -> bool:
        if origin.status == Status.REJECTED:
            return True
        if origin.status == Status.STAGING and Flag.OVERRULED in origin.content.flags:
            return True
        versions = self.versions.get(origin.lineage or 0, ())
        return any(merged(origin.text, piece.draft.text, it.text).clashed for it in versions)
