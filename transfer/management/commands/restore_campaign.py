from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from campaigns import commands
from campaigns.access import Access
from campaigns.api.campaigns import campaign_out
from campaigns.errors import BadInput
from transfer.backup.restoring import restore_campaign


class Command(commands.Command):
    help = "Restore a backup as a new campaign."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="a zip made by export_campaign")
        parser.add_argument("--name", help="give the new campaign another name")
        parser.add_argument(
            "--any-size", action="store_true", help="lift the limits on bytes, files and rows"
        )
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        user, path = commands.acting_user(options["user"]), Path(options["file"])
        if not path.is_file():
            raise BadInput(f"There is no file {path}.")
        with path.open("rb") as file:
            campaign = restore_campaign(
                file, user=user, name=options["name"], any_size=options["any_size"]
            )
        commands.wait_for_jobs(campaign)
        if options["json"]:
            self.print_json(campaign_out(Access(campaign, user, "gm")))
        else:
            self.print_text(f"Restored “{campaign.name}” as campaign {campaign.pk}.")
