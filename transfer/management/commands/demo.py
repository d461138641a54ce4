from typing import Any

from campaigns import commands
from transfer.demo.building import create_demo


class Command(commands.Command):
    help = "Add a small sample campaign."

    def handle(self, *args: Any, **options: Any) -> None:
        campaign = create_demo(commands.acting_user(options["user"]))
        commands.wait_for_jobs(campaign)
        if options["json"]:
            self.print_json({"id": str(campaign.pk), "name": campaign.name})
        else:
            self.print_text(f"Added “{campaign.name}”. `canonkeep serve` opens it in a browser.")
