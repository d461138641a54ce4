"""Changing the words of passages and statements, and of the written sources that say them."""

from django.contrib.auth.models import User

from campaigns.errors import Conflict
from campaigns.models import Campaign, Source
from campaigns.sources import WRITTEN_KINDS, access_source
from prose.sameness import cut_hash
from shards.cutting.split_tables import with_split_tables_edited
from shards.models import Shard, ShardRole
from shards.quotes import follow_quotes
from shards.reconciling.carrying import carry_to_versions
from shards.reconciling.pieces import has_own_edit
from shards.reconciling.source_text import still_secret, with_passage_edited
from shards.sources import update_source
from shards.store import rewrite_shards


def is_written_passage(shard: Shard) -> bool:
    is_passage = shard.role == ShardRole.PASSAGE
    return is_passage and shard.source is not None and shard.source.kind in WRITTEN_KINDS


class Rewriter:
    """Shards change at once. Each source is saved once, at the end, and so finds them in step."""

    def __init__(self, campaign: Campaign, user: User | None) -> None:
        self.campaign, self.user = campaign, user
        self._sources: dict[int, Source] = {}
        self._texts: dict[int, str] = {}

    def reword(self, shard: Shard, text: str) -> None:
        content, old = shard.content, shard.text
        if self.edit_source(shard, text):
            content.cut_hash, content.as_arrived = cut_hash(text), ""
        elif shard.role == ShardRole.PASSAGE and not has_own_edit(shard):
            content.as_arrived = old
        self.rewrite(shard, text)
        if shard.role == ShardRole.PASSAGE:
            carry_to_versions(self.campaign, [(shard, old, text)])

    def rewrite(self, shard: Shard, text: str) -> None:
        """The shard alone."""
        content, old = shard.content, shard.text
        content.text = text
        if content.as_arrived == text:
            content.as_arrived = ""
        rewrite_shards(self.campaign, [content])
        follow_quotes(self.campaign, [shard.pk], [content], {shard.pk: old})

    def edit_source(self, shard: Shard, text: str) -> bool:
        """Whether it has a written source that takes the edit. An imported note may not."""
        if not is_written_passage(shard):
            return False
        source = self.source(shard.source_id or 0)
        edited = _edited(self._texts[source.pk], shard, text)
        if edited is not None:
            self._texts[source.pk] = edited
        elif source.parent_id is None:
            raise Conflict(f"This passage is part of “{source.title}”. Edit it there.")
        return edited is not None

    def source(self, source_id: int) -> Source:
        if source_id not in self._sources:
            self._sources[source_id] = access_source(self.campaign, source_id)
            self._texts[source_id] = self._sources[source_id].text
        return self._sources[source_id]

    def set_text(self, source: Source, text: str) -> None:
        self._texts[source.pk] = text

    def save(self, *, keeping_secrets: bool = False) -> None:
        for pk, source in self._sources.items():
            if (text := self._texts[pk]) != source.text:
                text = still_secret(text, source.text) if keeping_secrets else text
                update_source(source, user=self.user, text=text)


def _edited(written: str, passage: Shard, text: str) -> str | None:
    old = passage.text
    if not passage.secret:
        if (rest := with_split_tables_edited(written, old, text)) is None:
            return None
        written, old, text = rest[0], rest[1].strip(), rest[2].strip()
    if old == text:
        return written
    return with_passage_edited(written, old, text, secret=passage.secret) if old else None
