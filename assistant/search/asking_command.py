"""What the `search` and `ask` commands share."""

from argparse import ArgumentParser
from typing import Any

from assistant.naming import viewpoint_called
from campaigns import commands
from campaigns.models import Role
from campaigns.viewpoints import Viewpoint
from shards.search_models import ask_for_reranker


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
        return viewpoint_called(access, options["as"], options["as_of_session"])

    def fetch_reranker(self, viewpoint: Viewpoint) -> None:
        """A command, unlike a page, can wait for the download."""
        if ask_for_reranker(viewpoint.campaign):
            commands.wait_for_jobs(viewpoint.campaign)
