"""What the walk asks of each route: every method, every real id, and several queries."""

from itertools import product
from typing import NamedTuple

from tests.secrecy.routes import addresses, routes
from transfer.models import ImportedNote

QUERIES = ["lantern", "hush", "Masked Man", "What lantren has Tam?"]
TOOLS = ["world", "main_character", "character"]
SKIPPED = {"/healthz", "/logout/"}


class Request(NamedTuple):
    route: str
    method: str
    address: str
    data: dict


def requests(api, known):
    in_forms = ids_in_forms(api, known)
    for route in sorted(set(routes()) - SKIPPED):
        queries = QUERIES if "campaign_id>" in route and route.count("<") == 1 else QUERIES[:1]
        tools = TOOLS if "knowledge" in route else TOOLS[:1]
        for method, address, query in product(methods_of(route), addresses(route, api), queries):
            if method == "get":
                extras = [{}]
            elif route.startswith("/api/"):
                extras = [required_by_the_api(query, known) | {"tool": tool} for tool in tools]
            else:
                extras = [in_forms]
            for extra in extras:
                yield Request(route, method, address, fields(query, known) | extra)


def methods_of(route):
    if route.startswith("/api/campaigns/<"):
        return ["get", "post", "put", "patch", "delete"]
    return ["get", "post"] if route.startswith("/campaigns/") else ["get"]


def fields(query, known):
    """Whatever a route calls its query, and a try at widening the viewpoint."""
    named = dict.fromkeys(["q", "query", "question", "message", "name", "prefix"], query)
    return named | {"viewpoint": "gm", "characterId": str(known.tam), "around": known.tam}


def required_by_the_api(query, known):
    """Without these a body is turned away before anyone has asked whose it is."""
    return {
        **dict.fromkeys(["text", "reason", "narrative"], query),
        "queries": [query],
        "datasets": ["main"],
        "into": str(known.mayor),
        "choice": "keep",
        "status": "dead",
        "type": "knows",
    }


def ids_in_forms(api, known):
    """For pages that take a second id from their form, and answer 404 without it."""
    return {"other": known.mayor, "note": ImportedNote.objects.of(api.campaign).first().pk}
