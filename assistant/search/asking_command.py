"""What the `search` and `ask` commands share."""

from argparse import ArgumentParser
from typing import Any

from campaigns import commands
from campaigns.errors import Conflict, NotFound
from campaigns.models import Role
from campaigns.viewpoints import Viewpoint
from knowledge.directory import directory_of


class AskingCommand(commands.Command):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN", help="a name or an id")
        parser.add_argument("query", metavar="QUERY")
        parser.add_argument("--as", metavar="party|NAME", help="ask as the party or a character")
        parser.add_argument("--as-of-session", type=int, metavar="N")
        parser.add_argument("--max-results", type=int, default=10, metavar="N")
        super().add_arguments(parser)

    def viewpoint(self, options: dict[str, Any]) -> Viewpoint:
        user = commands.acting_user(options["user"])
        access = commands.campaign_named(user, options["campaign"], role=Role.PLAYER)
        key = options["as"]
        if key and key.lower() in ("gm", "party"):
            key = key.lower()
        elif key and not key.isdigit():
            named = directory_of(access.viewpoint()).named(key)
            if not named:
                raise NotFound(f"{access.campaign.name} has nobody called {key!r}.")
            if len(named) > 1:
                ids = ", ".join(str(known.id) for known in named)
                raise Conflict(f"Several entities are called {key!r}. Give an id: {ids}.")
            key = str(named[0].id)
        return access.viewpoint(key, options["as_of_session"])
