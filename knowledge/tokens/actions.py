from django.contrib.auth.models import User
from django.db.models import QuerySet

from campaigns.access import Access
from campaigns.accounts import create_token
from campaigns.errors import NotFound
from campaigns.limits import checked_line
from campaigns.models import Token

EVERY_CAMPAIGN = "all"


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user).select_related("campaign").order_by("-id")


def issue_token(access: Access, *, name: str, reach: str) -> str:
    """`reach` is a viewpoint in this campaign, or `EVERY_CAMPAIGN`. Returns the secret."""
    name = checked_line(name, what="The token's name")
    if reach == EVERY_CAMPAIGN:
        return create_token(access.user, name=name)
    viewpoint = access.viewpoint(reach)
    held_to = "" if viewpoint.is_gm else viewpoint.key
    return create_token(access.user, name=name, campaign=access.campaign, viewpoint=held_to)


def revoke_token(user: User, token_id: int) -> None:
    deleted, _ = tokens_of(user).filter(pk=token_id).delete()
    if not deleted:
        raise NotFound("You have no such token.")
