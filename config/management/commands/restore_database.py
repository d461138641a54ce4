from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from config.services.dumps import dumps_of, restore_database
from config.services.embedded import require_embedded_postgres
from config.serving.supervisor import sole_use_of_home


class Command(BaseCommand):
    help = "Replace the private database with a dump. Without one, list the dumps."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("dump", nargs="?", type=Path, help="a file from the dumps folder")

    def handle(self, *args: str, dump: Path | None, **options: Any) -> None:
        postgres = require_embedded_postgres()
        if dump is None:
            self.stdout.write("\n".join(map(str, dumps_of(postgres))) or "There are no dumps yet.")
            return
        if not dump.is_file():
            raise CommandError(f"There is no file {dump}. Leave it out to list the dumps.")
        with sole_use_of_home(), postgres.in_use():
            previous = restore_database(postgres, dump)
        self.stdout.write(f"Restored {dump.name}. What the database held before is in {previous}")
