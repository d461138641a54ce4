from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.management.base import CommandError

from campaigns import commands
from campaigns.errors import NotFound
from campaigns.lifecycle import create_campaign
from campaigns.limits import checked_file_size
from campaigns.models import Standing
from shards.api.resources import resource_out
from shards.models import Upload
from shards.resources import access_resource
from shards.staging import of_resource, shards_for_review
from transfer.intake import receive_file


class Command(commands.Command):
    help = "Import files and folders into a campaign, which is created if new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("campaign", metavar="CAMPAIGN", help="a name or an id")
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument("--approve", action="store_true", help="my own notes: skip review")
        parser.add_argument("--standing", choices=Standing.values)
        super().add_arguments(parser)

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        files = [found for path in paths for found in _files_in(Path(path))]
        user = commands.acting_user(options["user"])
        try:
            campaign = commands.campaign_named(user, options["campaign"]).campaign
        except NotFound:
            campaign = create_campaign(user, name=options["campaign"])
        ids = []
        for name, path in files:
            with path.open("rb") as file:
                choices = {key: options[key] for key in ("approve", "standing")}
                ids.append(receive_file(campaign, File(file), user=user, name=name, **choices).pk)
        commands.wait_for_jobs(campaign)

        uploads = [access_resource(campaign, pk) for pk in dict.fromkeys(ids)]
        report = [_described(upload) for upload in uploads]
        if options["json"]:
            about = {"id": str(campaign.pk), "name": campaign.name}
            self.print_json({"campaign": about, "resources": report})
        else:
            for row in report:
                if row["status"] == Upload.State.READY:
                    self.print_text(
                        "\n  ".join(
                            [f"{row['fileName']}: {row['shards']:,} shards", *row["warnings"]]
                        )
                    )
        if failed := [upload for upload in uploads if upload.state == Upload.State.FAILED]:
            raise CommandError(" ".join(f"{upload.file_name}: {upload.error}" for upload in failed))


def _files_in(path: Path) -> list[tuple[str, Path]]:
    if path.is_dir():
        found = [(str(p.relative_to(path)), p) for p in sorted(path.rglob("*")) if p.is_file()]
        return [(name, p) for name, p in found if "/." not in f"/{name}"]
    if not path.is_file():
        raise CommandError(f"There is no file or folder at {path}.")
    checked_file_size(path.stat().st_size)
    return [(path.name, path)]


def _described(upload: Upload) -> dict[str, Any]:
    shards = shards_for_review(upload.campaign).filter(of_resource(upload.pk))
    return resource_out(upload).model_dump(by_alias=True) | {"shards": shards.count()}
