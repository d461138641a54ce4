"""A caller's filter as a condition. It is ANDed onto the gate, so it can only narrow."""

import math
from typing import Any

from django.db.models import BooleanField, Case, CharField, FloatField, Func, Q, Value, When
from django.db.models import lookups as sql
from django.db.models.functions import Cast, Coalesce, Concat

from campaigns.errors import BadInput
from campaigns.limits import FILTER_DEPTH, parse_id
from campaigns.models import SourceKind
from campaigns.viewpoints import Viewpoint
from shards.models import Origin, Placement, ShardRole

MOST_COMPARISONS = 500
# A filter on anything else would let a player probe what they are not shown.
PLAYER_KEYS = ("entityType", "standing")

_COMPARISONS = {
    "eq": sql.Exact,
    "ne": sql.Exact,
    "gt": sql.GreaterThan,
    "gte": sql.GreaterThanOrEqual,
    "lt": sql.LessThan,
    "lte": sql.LessThanOrEqual,
}


def _text(column: Any) -> Func:
    return Cast(column, CharField())


_RESOURCE_ID = _text(Coalesce("source__parent", "source"))
_ABOUT = Q(source__kind=SourceKind.ABOUT, role=ShardRole.PASSAGE)
_PATH = Concat(
    Value("campaigns/"),
    _text("campaign"),
    Value("/"),
    Case(When(origin=Origin.RESOURCE, then=_RESOURCE_ID), default="origin"),
    Value("/approved/"),
    Case(
        When(_ABOUT & Q(position=0), then=Concat(_text("campaign"), Value("-title"))),
        When(_ABOUT & Q(position=1), then=Concat(_text("campaign"), Value("-description"))),
        When(_ABOUT, then=Concat(_text("campaign"), Value("-description-"), _text("position"))),
        default=_text("id"),
    ),
    Value(".json"),
)
_SOURCE_NAME = Case(
    When(origin=Origin.CONVERSATION, then=Concat(Value("Conversation: "), _text("content__title"))),
    default="source__title",
)
_TEXTS = {
    "path": _PATH,
    "origin": _text("origin"),
    "standing": _text("standing"),
    "sourceId": _text("source"),
    "resourceId": _RESOURCE_ID,
    "sourceName": _SOURCE_NAME,
    "entityType": _text("content__entity_type"),
    "contextType": _text("content__context_type"),
}
_NUMBERS = {"page": "content__page", "confidence": "content__confidence"}
_LISTS = ("flags", "datasets")


class _Holds(Func):
    """False rather than NULL where a shard lacks the value, so that `ne` finds it."""

    template = "((%(expressions)s) IS TRUE)"
    output_field = BooleanField()


def filter_condition(filters: Any, viewpoint: Viewpoint) -> Q:
    if not filters:
        return Q()
    keys = (*_TEXTS, *_NUMBERS, *_LISTS) if viewpoint.is_gm else PLAYER_KEYS
    budget = iter(range(MOST_COMPARISONS))

    def compiled(node: Any, depth: int) -> Q:
        if depth > FILTER_DEPTH:
            raise BadInput(f"A filter can be at most {FILTER_DEPTH} deep.")
        if next(budget, None) is None:
            raise BadInput(f"A filter can have at most {MOST_COMPARISONS} parts.")
        kind = node.get("type") if isinstance(node, dict) else None
        if kind in ("and", "or"):
            parts = node.get("filters")
            if not isinstance(parts, list):
                raise BadInput(f'A filter of type "{kind}" needs a list called "filters".')
            conditions = [compiled(part, depth + 1) for part in parts]
            return Q(*conditions or [Q(Value(kind == "and"))], _connector=kind.upper())
        if not isinstance(kind, str) or kind not in _COMPARISONS:
            raise BadInput(f"A filter's type is one of: {', '.join(_COMPARISONS)}, and, or.")
        if node.get("key") not in keys:
            raise BadInput(f"A filter's key is one of: {', '.join(keys)}.")
        matches = Q(_Holds(_comparison(node["key"], kind, node.get("value"), viewpoint)))
        return ~matches if kind == "ne" else matches

    return compiled(filters, 1)


def _comparison(key: str, kind: str, value: Any, viewpoint: Viewpoint) -> Any:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadInput(f"The filter on {key} needs a value that is a text or a number.")
    if key in _NUMBERS:
        column = Cast(_NUMBERS[key], FloatField())
        return _COMPARISONS[kind](column, _number(key, value))
    if key in _LISTS and kind not in ("eq", "ne"):
        raise BadInput(f'{key} is a list: filter it with "eq" (has) or "ne" (has not).')
    if key == "flags":
        return Q(content__flags__contains=[str(value)])
    if key == "datasets":
        named = Q(dataset__kind=value) if value in ("world", "main") else Q(dataset=parse_id(value))
        placed = Placement.objects.canon(viewpoint).filter(named, innate=False)
        return Q(id__in=placed.values("shard"))
    if key == "path" and kind in ("eq", "ne") and str(value).endswith("/"):
        whole_canon = value == f"campaigns/{viewpoint.campaign.pk}/approved/"
        return Value(True) if whole_canon else sql.StartsWith(_PATH, value)
    return _COMPARISONS[kind](_TEXTS[key], str(value))


def _number(key: str, value: str | float) -> float:
    try:
        number = float(value)
    except (ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise BadInput(f"The filter on {key} needs a number.")
    return number
