"""A portrait is a fact that holds an image, so it is as secret as any other fact."""

from django.contrib.auth.models import User

from campaigns.canon_lock import changing_canon
from campaigns.models import Campaign, Image
from knowledge.entities import current_fact
from knowledge.facts import NewFact, add_fact, edit_fact
from knowledge.models import Fact, FactKind


def set_portrait(
    campaign: Campaign, entity_id: int, image: Image, *, user: User | None = None
) -> Fact:
    """Those who knew the old portrait get the new one."""
    value = f"![Portrait]({image.get_absolute_url()})"
    with changing_canon(campaign):
        if old := current_fact(campaign, entity_id, FactKind.PORTRAIT):
            return edit_fact(old, user=user, value=value)
        draft = NewFact(entity_id=entity_id, kind=FactKind.PORTRAIT, value=value)
        return add_fact(campaign, draft, user=user)
