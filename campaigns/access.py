"""What a user may do in a campaign."""

from contextvars import ContextVar
from dataclasses import dataclass

from django.contrib.auth.models import AnonymousUser, User
from django.db.models import QuerySet

from campaigns.errors import Forbidden, NotFound
from campaigns.limits import parse_id
from campaigns.models import Campaign, Member, Role, Token
from campaigns.viewpoints import Viewpoint, moment_named, viewpoint_named

# The campaign that this request or command was last let into.
entered_campaign: ContextVar[int | None] = ContextVar("entered_campaign", default=None)


@dataclass(frozen=True)
class Access:
    campaign: Campaign
    user: User
    # "gm", or the one viewpoint that this caller is held to.
    held_to: str

    @property
    def is_gm(self) -> bool:
        return self.held_to == "gm"

    def viewpoint(
        self, key: str | None = None, session: int | None = None, scene: int | None = None
    ) -> Viewpoint:
        """The viewpoint asked for, if the caller is a GM, and otherwise their own."""
        chosen = viewpoint_named(self.campaign, key if key and self.is_gm else self.held_to)
        return chosen.at(moment_named(self.campaign, session, scene, for_gm=self.is_gm))


def memberships(user: User | AnonymousUser, token: Token | None = None) -> QuerySet[Member]:
    members = Member.objects.filter(user=user.pk or 0).select_related("campaign")
    if token and token.campaign_id:
        members = members.filter(campaign=token.campaign_id)
    return members.order_by("campaign__name", "campaign_id")


def access_of(member: Member, user: User, token: Token | None = None) -> Access:
    if member.role == Role.GM:
        return Access(member.campaign, user, (token and token.viewpoint) or "gm")
    if token and token.viewpoint == "party":
        return Access(member.campaign, user, "party")
    return Access(member.campaign, user, str(member.dataset_id or "party"))


def access_campaign(
    user: User | AnonymousUser,
    campaign_id: object,
    *,
    role: Role = Role.GM,
    token: Token | None = None,
) -> Access:
    """Fetch and authorise at once. Someone else's campaign looks like a missing one."""
    member = memberships(user, token).filter(campaign=parse_id(campaign_id)).first()
    if member is None or not isinstance(user, User):
        raise NotFound("There is no such campaign.")
    access = access_of(member, user, token)
    if role == Role.GM and not access.is_gm:
        raise Forbidden("Only a GM of this campaign can do that.")
    entered_campaign.set(member.campaign_id)
    return access
