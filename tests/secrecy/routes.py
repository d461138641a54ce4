"""Every address that the project answers at, found from its URL configuration."""

import itertools
import re

from django.urls import URLResolver, get_resolver

from tests.secrecy.parameters import values_for

PARAMETER = re.compile(r"<(?:(\w+):)?(\w+)>")


def routes(resolver=None, prefix=""):
    for entry in (resolver or get_resolver()).url_patterns:
        route = prefix + str(entry.pattern)
        if isinstance(entry, URLResolver):
            yield from routes(entry, route)
        elif not route.startswith("admin/") or "<" not in route:
            yield f"/{route}"


def addresses(route, api):
    choices = [values_for(name, route, api) for _, name in PARAMETER.findall(route)]
    return [PARAMETER.sub("{}", route).format(*values) for values in itertools.product(*choices)]
