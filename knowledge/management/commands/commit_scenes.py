from argparse import ArgumentParser
from typing import Any

from campaigns import commands
from knowledge.models import Scene
from knowledge.scenes.finding import open_scenes, scenes_of
from knowledge.scenes.playing import commit_earlier_scenes


class Command(commands.Command):
    help = (
        "Commit the scenes that are due: all but the latest, and that once its session has ended."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", help="a name or an id")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        access = commands.campaign_named(commands.acting_user(options["user"]), options["campaign"])
        campaign = access.campaign
        waiting = list(open_scenes(campaign).values_list("pk", flat=True))
        if job := commit_earlier_scenes(campaign, user=access.user):
            commands.wait_for_job(job)
        done = scenes_of(campaign).filter(pk__in=waiting, status=Scene.Status.COMMITTED)
        numbers = [scene.number for scene in done]
        if options["json"]:
            self.print_json({"committed": numbers})
        else:
            lines = [f"Committed scene {number}." for number in numbers]
            self.print_text("\n".join(lines) or "No scene is due.")
