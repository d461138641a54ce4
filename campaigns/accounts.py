"""The instance's owner, API tokens and the login throttle."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare, salted_hmac

from campaigns.errors import BadInput, NotFound, TooMany
from campaigns.models import Campaign, LoginFailure, Token

THROTTLE_MINUTES = 5
FAILURES_PER_ACCOUNT = 5
FAILURES_PER_ADDRESS = 30


@transaction.atomic
def instance_owner() -> User:
    """The first superuser. If there is none it is created, with no password until it is claimed."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('instance owner'), 0)")
    owner = User.objects.filter(is_superuser=True).order_by("id").first()
    if owner:
        return owner
    taken = User.objects.filter(username="owner").exists()
    return User.objects.create_superuser(f"owner-{secrets.token_hex(2)}" if taken else "owner")


def _claim_code(owner: User) -> str:
    # Tied to the random unusable password, so that choosing a real one spends the link.
    return salted_hmac("claim", f"{owner.pk}:{owner.password}", algorithm="sha256").hexdigest()[:40]


def owner_claim_path() -> str | None:
    """The path of the one-time link, or None once it has been used."""
    owner = instance_owner()
    return None if owner.has_usable_password() else reverse("claim", args=[_claim_code(owner)])


def unclaimed_owner(code: str) -> User:
    owner = instance_owner()
    if owner.has_usable_password() or not constant_time_compare(code, _claim_code(owner)):
        raise NotFound("This link has been used, or is not whole. Sign in, or copy it again.")
    return owner


@transaction.atomic
def claim_owner(code: str, *, username: str, password: str) -> User:
    owner = unclaimed_owner(code)
    owner.username = username
    owner.set_password(password)
    owner.save()
    return owner


def user_named(username: str) -> User:
    """The user of that name, created with no password if new."""
    user = User.objects.filter(username=username).first()
    if user:
        return user
    try:
        User(username=username).clean_fields(exclude=["password"])
    except ValidationError as error:
        raise BadInput("A username has 1 to 150 letters, digits and @.+-_ only.") from error
    return User.objects.create_user(username)


def digest(secret: str) -> str:
    """A fast hash will do, as the secret is random rather than chosen."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def create_token(
    user: User, *, name: str = "", campaign: Campaign | None = None, viewpoint: str = ""
) -> str:
    """The new token's secret, which cannot be shown again."""
    secret = f"ck_{secrets.token_urlsafe(32)}"
    Token.objects.create(
        user=user, name=name, digest=digest(secret), campaign=campaign, viewpoint=viewpoint
    )
    return secret


def token_with(secret: str) -> Token | None:
    tokens = Token.objects.select_related("user")
    return tokens.filter(digest=digest(secret), user__is_active=True).first()


def begin_login(username: str, address: str) -> None:
    """Count an attempt before its password is checked, so that parallel guesses count too."""
    username = username.casefold()[:150]
    cutoff = timezone.now() - timedelta(minutes=THROTTLE_MINUTES)
    LoginFailure.objects.filter(at__lt=cutoff).delete()
    attempt = LoginFailure.objects.create(username=username, address=address)
    if (
        LoginFailure.objects.filter(username=username).count() > FAILURES_PER_ACCOUNT
        or LoginFailure.objects.filter(address=address).count() > FAILURES_PER_ADDRESS
    ):
        attempt.delete()
        raise TooMany(f"Too many failed sign-ins. Try again in {THROTTLE_MINUTES} minutes.")


def forget_login_failures(username: str) -> None:
    LoginFailure.objects.filter(username=username.casefold()).delete()
