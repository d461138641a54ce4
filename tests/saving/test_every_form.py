"""Every form that posts says whether it creates, edits, or does no harm when it is sent twice."""

import re

import pytest

from tests.services import PROJECT

TEMPLATES = {
    str(path.relative_to(PROJECT / "templates")): path.read_text()
    for path in (PROJECT / "templates").rglob("*.html")
}
FORM = re.compile(r"(<form\s(?:\{%.*?%\}|[^>])*>)(.*?)</form>", re.DOTALL)
# A drop zone is posted by its script.
POSTS = re.compile(r"""method=["']?post|hx-post|dropzone|data-sends-itself""", re.IGNORECASE)
TAG = re.compile(r"\{% (creates|edits)\b")
BLOCK = re.compile(r"\{% block guard %\}")


def unmarked_in(name, templates):
    """A form whose mark is left to a block needs it from each template that extends it."""
    for opening, body in FORM.findall(templates[name]):
        if not POSTS.search(opening) or "data-repeatable" in opening or TAG.search(body):
            continue
        heirs = {n: text for n, text in templates.items() if f'{{% extends "{name}" %}}' in text}
        if BLOCK.search(body) and heirs:
            yield from (
                n
                for n, text in heirs.items()
                if not (TAG.search(text) or "data-repeatable" in text)
            )
        else:
            yield f"{name}: {opening}"


def test_every_form_that_posts_says_which_kind_it_is():
    unmarked = [found for name in TEMPLATES for found in unmarked_in(name, TEMPLATES)]
    assert unmarked == [], "See “Forms” in docs/architecture.md."


@pytest.mark.parametrize(
    ("form", "is_unmarked"),
    [
        ('<form method="post"><button>Add</button></form>', True),
        ('<form class="{% if a > b %}x{% endif %}"\n hx-post="/"></form>', True),
        ('<form method="post">{% creates %}</form><form method="post"></form>', True),
        ('<form method="post">{% edits address %}</form>', False),
        ('<form hx-post="/" data-repeatable></form>', False),
        ('<form role="search"></form>', False),
    ],
)
def test_the_walk_tells_marked_forms_from_others(form, is_unmarked):
    assert bool(list(unmarked_in("page.html", {"page.html": form}))) == is_unmarked


def test_each_template_that_fills_in_a_shared_form_must_mark_it():
    templates = {
        "base.html": '<form method="post">{% block guard %}{% endblock %}</form>',
        "new.html": '{% extends "base.html" %}{% block guard %}{% creates %}{% endblock %}',
        "forgotten.html": '{% extends "base.html" %}',
    }
    assert list(unmarked_in("base.html", templates)) == ["forgotten.html"]
