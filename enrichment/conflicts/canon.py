"""The GM's canon, as the checks read it. Reference material is never among it."""

import re
from collections.abc import Collection, Iterator

from django.db.models import Q, QuerySet

from campaigns.models import Campaign, Standing
from campaigns.viewpoints import gm_viewpoint
from enrichment.conflicts.statements import HOUSE_RULE_LABELS, Statement, statement_of
from knowledge.directory import directory_of
from prose.spellings import without_article
from shards.models import Shard

# With more names than this, looking for them costs more than it saves.
MOST_NAMES = 60


def checked_canon(campaign: Campaign) -> QuerySet[Shard]:
    return Shard.objects.canon(gm_viewpoint(campaign)).exclude(standing=Standing.REFERENCE)


class StoredCanon:
    def __init__(self, campaign: Campaign) -> None:
        self._shards = checked_canon(campaign).order_by("id")
        self._statements: dict[int, Statement] = {}
        self.directory = directory_of(gm_viewpoint(campaign))

    def everything(self) -> list[Statement]:
        return list(self._matching(Q()))

    def saying(self, cue: str, entity_ids: Collection[int]) -> Iterator[Statement]:
        where, names = Q(content__text__iregex=cue) if cue else Q(), self._names(entity_ids)
        if len(names) <= MOST_NAMES:
            pattern = "|".join(names)
            where &= Q(content__text__iregex=pattern) | Q(content__title__iregex=pattern)
        return self._matching(where)

    def about(self, entity_id: int) -> Iterator[Statement]:
        title = f"^(the )?({'|'.join(self._names([entity_id]))})$"
        return self._matching(Q(content__title__iregex=title) | Q(source__title__iregex=title))

    def house_rules(self) -> Iterator[Statement]:
        labels = "|".join(HOUSE_RULE_LABELS)
        return self._matching(
            Q(content__context_type="house_rule")
            | Q(content__title__iregex=labels)
            | Q(content__headings__iregex=labels)
            | Q(source__title__iregex=labels)
            | Q(content__text__icontains="house rule")
        )

    def _names(self, entity_ids: Collection[int]) -> list[str]:
        known = filter(None, map(self.directory.get, entity_ids))
        names = {without_article(name) for each in known for name in each.names}
        return [re.sub("['’]", ".", re.escape(name)) for name in sorted(names)]

    def _matching(self, where: Q) -> Iterator[Statement]:
        for shard in self._shards.filter(where):
            yield self._statements.setdefault(shard.pk, statement_of(shard))
