from typing import Any

from django.db.models import F, Func, Q, QuerySet, TextField, Value
from django.dispatch import receiver

from campaigns import signals
from campaigns.images import IMAGE_KEY
from campaigns.models import Draft, Image, Revision, Source
from campaigns.storage import delete_after_commit
from shards.staging import of_resource, shards_for_review


def _keys_in(rows: QuerySet[Any], column: str = "text") -> set[str]:
    pattern = Value(IMAGE_KEY.pattern), Value("g")
    matches = Func(F(column), *pattern, function="regexp_matches", output_field=TextField())
    return {key for (key,) in rows.order_by().values_list(matches, flat=True)}


@receiver(signals.source_deleting)
def delete_images_of_source(source: Source, **_: Any) -> None:
    """An image goes with the last text that shows it, or that did in some earlier version."""
    campaign, inside = source.campaign, of_resource(source.pk)
    revisions = Revision.objects.of(campaign)
    if not (keys := _keys_in(revisions.filter(inside))):
        return
    keys -= _keys_in(revisions.exclude(inside))
    keys -= _keys_in(Source.objects.of(campaign).exclude(Q(pk=source.pk) | Q(parent=source)))
    keys -= _keys_in(Draft.objects.of(campaign).exclude(inside))
    keys -= _keys_in(shards_for_review(campaign).exclude(inside), "content__text")
    unused = Image.objects.of(campaign).filter(key__in=keys)
    delete_after_commit(*unused.values_list("file", flat=True))
    unused.delete()
