from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from campaigns.accounts import instance_owner, owner_claim_path


class Command(BaseCommand):
    help = "Print the one-time link that makes the first account."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        path = owner_claim_path()
        if path is None:
            raise CommandError(
                "The link has been used. For a forgotten password, run "
                f"`canonkeep changepassword {instance_owner().username}`."
            )
        self.stdout.write((settings.CANONKEEP_URL or "http://127.0.0.1:8000") + path)
