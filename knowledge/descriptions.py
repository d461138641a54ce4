"""A description's versions share their sentences, and each version has its own readers."""

from typing import Any

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from knowledge.facts import edit_fact, versions_of
from knowledge.models import Fact, FactKind
from prose.merging import merged
from shards.review import withdraw


def edit_in_all_versions(fact: Fact, *, user: User | None = None, **changes: Any) -> Fact:
    """As `edit_fact`. A description's sentence is also reworded or removed where others read it.

    What is added goes to no other version.
    """
    campaign, before = fact.campaign, fact.value
    with changing_canon(campaign):
        edited = edit_fact(fact, user=user, **changes)
        if edited.kind != FactKind.DESCRIPTION or not fact.shard.lineage:
            return edited
        for other in (it for it in versions_of(edited) if it.pk != edited.pk):
            value = merged(before, edited.value, other.value, adding=False).text.strip()
            if not value:
                withdraw(campaign, [other.pk], gm=user)
            elif value != other.value:
                edit_fact(other, user=user, value=value)
        return edited
