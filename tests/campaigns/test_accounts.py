import pytest
from django.contrib.auth.models import User
from django.test import Client

from campaigns.accounts import create_token, instance_owner, owner_claim_path
from campaigns.models import Token

ACCOUNT = {"username": "keeper", "new_password": "lantern-tide"}


def test_the_one_time_link_claims_the_owner_once(client, db):
    owner, link = instance_owner(), owner_claim_path()
    assert not owner.has_usable_password()
    assert client.post(link[:-3] + "xx/", ACCOUNT).status_code == 404

    assert client.post(link, ACCOUNT).status_code == 302

    owner.refresh_from_db()
    assert (owner.username, owner.is_superuser) == ("keeper", True)
    assert owner.check_password("lantern-tide")
    assert owner_claim_path() is None
    assert Client().post(link, ACCOUNT | {"username": "thief"}).status_code == 404


def test_a_weak_password_does_not_spend_the_link(client, db):
    link = owner_claim_path()

    assert "too common" in client.post(link, ACCOUNT | {"new_password": "password"}).text
    assert owner_claim_path() == link


@pytest.mark.parametrize("door", ["/login/", "/admin/login/"])
def test_login_is_throttled_even_for_the_right_password(client, db, door):
    User.objects.create_user("keeper", password="lantern-tide")
    for _ in range(5):
        assert client.post(door, {"username": "keeper", "password": "guess"}).status_code == 200

    refused = client.post(door, {"username": "keeper", "password": "lantern-tide"})

    assert (refused.status_code, "Try again in" in refused.text) == (429, True)


def test_signing_in_rightly_is_never_throttled(db):
    User.objects.create_user("keeper", password="lantern-tide")
    right = {"username": "keeper", "password": "lantern-tide"}

    assert {Client().post("/login/", right).status_code for _ in range(8)} == {302}


def test_a_token_is_stored_only_as_a_hash(gm):
    secret = create_token(gm)

    assert secret not in str(Token.objects.values().get())


def test_an_expired_login_sends_htmx_to_the_login_page(client, db):
    assert client.get("/review/", headers={"HX-Request": "true"})["HX-Redirect"] == "/login/"
