from typing import Any

from django.core.management import BaseCommand

from config.services.dumps import dump_database
from config.services.embedded import require_embedded_postgres


class Command(BaseCommand):
    help = "Dump the private database now, and print the dump's path."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        self.stdout.write(str(dump_database(require_embedded_postgres(), "manual")))
