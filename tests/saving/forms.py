"""Forms as a browser would send them."""

import html
import json
import re

GUARD = re.compile(r"<form-guard.*?</form-guard>", re.DOTALL)
HIDDEN = re.compile(r'<input type="hidden" name="(\w+)" value="([^"]*)">')


def guard_in(response, nth=0):
    return GUARD.findall(response.text)[nth]


def hidden_in(response, nth=0):
    """The key, the stamp and the draft's id, of the page's nth form that creates or edits."""
    return dict(HIDDEN.findall(guard_in(response, nth)))


def attribute_in(response, name, nth=0):
    found = re.search(rf' {name}="([^"]*)"', guard_in(response, nth))
    return found and html.unescape(found[1])


def draft_in(response, nth=0):
    return json.loads(attribute_in(response, "data-kept", nth) or "null")
