"""Walks every URL and API route. A new one is covered without being listed anywhere."""

import re

import pytest
from django.contrib.auth.models import User
from django.test import Client

from tests.making import finish_jobs
from tests.secrecy.routes import addresses, routes
from tests.secrecy.world import Secrets, open_world, secret_scene

MARKER = re.compile(r"hush[a-z]+", re.I)
CSRF_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b")
QUERIES = ["lantern", "hush", "Masked Man", "What lantren has Tam?"]
TOOLS = ["world", "main_character", "character"]
SKIPPED = {"/healthz", "/logout/"}


def fields(query, known):
    """Whatever a route calls its query, and a try at widening the viewpoint."""
    named = dict.fromkeys(["q", "query", "question", "message", "name", "prefix"], query)
    return named | {"viewpoint": "gm", "characterId": str(known.tam), "around": known.tam}


def requests(campaign, known):
    for route in sorted(set(routes()) - SKIPPED):
        is_one_address = route.count("<") <= 1
        for address in addresses(route, campaign):
            for query in QUERIES if is_one_address else QUERIES[:1]:
                yield "get", address, fields(query, known)
                if route.startswith("/api/campaigns/<"):
                    for tool in TOOLS if "knowledge" in route else TOOLS[:1]:
                        asking = {"tool": tool, "queries": [query]}
                        yield "post", address, fields(query, known) | asking
                elif route.startswith("/campaigns/"):
                    yield "post", address, fields(query, known)


def send(client, method, address, data):
    as_json = method == "post" and address.startswith("/api/")
    response = getattr(client, method)(address, data, *["application/json"] * as_json)
    body = response.getvalue().decode(errors="replace")
    return response.status_code, CSRF_TOKEN.sub("", body) + response.get("Location", "")


def client_of(user):
    client = Client()
    if user:
        client.force_login(user)
    return client


def walk(user, asked):
    """Once a route has refused with 401, 403 or 405, it is not asked again with other words."""
    client, refused, answers = client_of(user), set(), {}
    for method, address, data in asked:
        shape = method, re.sub(r"\d+", "", address)
        if shape not in refused:
            status, body = answers[method, address, str(data)] = send(client, method, address, data)
            assert status < 500, address
            if status in (401, 403, 405) or "/login/" in body[:40] or "no such campaign" in body:
                refused.add(shape)
    return answers


def difference(one, other):
    return [line[:300] for line in set(str(one).split("\\n")) ^ set(str(other).split("\\n"))][:4]


@pytest.fixture
def known(api, player, embedding_model):
    return open_world(api, player)


@pytest.fixture
def prompts(scripted_model):
    scripted_model.respond = "Canon is silent on that."
    return scripted_model.requests


def test_no_secret_reaches_a_player_a_stranger_or_nobody(api, campaign, player, known, prompts):
    secret_scene(api, known)
    Secrets(api, known)
    asked = list(requests(campaign, known))
    prompts.clear()

    for user in (player, User.objects.create_user("stranger"), None):
        answers = walk(user, asked)
        finish_jobs(campaign)
        leaks = {key[:2]: MARKER.findall(body) for key, (_, body) in answers.items()}
        assert {key: words for key, words in leaks.items() if words} == {}
        knows_the_story = any("met the Masked Man" in body for _, body in answers.values())
        assert knows_the_story == (user == player)

    assert prompts
    assert [word for request in prompts for word in MARKER.findall(request.prompt)] == []


def test_the_same_walk_shows_the_gm_the_secrets(api, gm, campaign, known):
    secret_scene(api, known)
    Secrets(api, known)
    client = client_of(gm)

    seen = set()
    for route in routes():
        if route.startswith("/api/campaigns/<") and route.count("<") == 1:
            seen |= set(MARKER.findall(send(client, "get", *addresses(route, campaign), {})[1]))
    seen |= set(MARKER.findall(str(api.search("lantern", max_results=100))))

    assert {"Hushstranger", "Hushblock", "Hushview", "Hushstate", "Hushchat", "Hushscene"} <= seen


def test_a_players_answers_are_the_same_whatever_the_secrets(api, campaign, player, known, prompts):
    reading = (request for request in requests(campaign, known) if "note" not in request[1])
    # A page gives the same to a POST as to a GET, and the other test has tried both.
    asked = [request for request in reading if request[0] == "get" or "/api/" in request[1]]

    def observed():
        prompts.clear()
        return walk(player, asked) | {"prompts": [request.prompt for request in prompts]}

    before = observed()
    secrets = Secrets(api, known)
    for step in (lambda: None, secrets.change, secrets.remove):
        step()
        after = observed()
        changed = [key for key in before if before[key] != after.get(key)]
        assert not changed, "\n".join(
            f"{k[:2]}: {difference(before[k], after.get(k))}" for k in changed[:5]
        )
