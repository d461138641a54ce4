from argparse import ArgumentParser
from typing import Any

from campaigns import commands
from campaigns.accounts import create_token, user_named


class Command(commands.Command):
    help = "Print a new API token for a user, who is created if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USER")
        parser.add_argument("--json", action="store_true", help="print only JSON")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        secret = create_token(user_named(username), name="Made on the command line")
        if options["json"]:
            self.print_json({"token": secret})
        else:
            self.stdout.write(secret)
