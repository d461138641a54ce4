"""Every address that the project answers at, found from its URL configuration."""

import itertools
import re

from django.apps import apps
from django.urls import URLResolver, get_resolver

from campaigns.models import Image

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")
# What an id is an id of, where its name does not say.
MODEL_NAMES = {"resource": "upload", "type": "relationshiptype", "relationship": "fact"}


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry, route)
        elif not route.startswith("admin/") or "<" not in route:
            yield f"/{route}"


def values_for(name, campaign):
    """The ids of every row that the parameter could mean, hidden or not."""
    if name == "campaign_id":
        return [campaign.pk]
    if name == "key":
        return list(Image.objects.of(campaign).values_list("key", flat=True))
    stem = name.removesuffix("_id").replace("_", "")
    for model in apps.get_models():
        if model._meta.model_name == MODEL_NAMES.get(stem, stem):
            return list(model._base_manager.values_list("pk", flat=True).order_by("pk")) or [1]
    return [1, 2, 3]


def addresses(route, campaign):
    choices = [values_for(name, campaign) for _, name in PARAMETER.findall(route)]
    for values in itertools.product(*choices):
        remaining = iter(values)
        yield PARAMETER.sub(lambda _: str(next(remaining)), route)  # noqa: B023
