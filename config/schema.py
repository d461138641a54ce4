"""Keeping the database's tables in step with this release."""

import sys

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from config import paths
from config.services.dumps import dump_database
from config.services.embedded import embedded_postgres
from config.services.errors import ServiceError
from config.services.process import BackgroundProcess

MIGRATION_LOCK = 0x63616E6F6E  # any number that no campaign's lock uses


def bring_up_to_date() -> None:
    """Migrate if need be, one process at a time, after dumping the private database."""
    if not _is_behind():
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
    try:
        if _is_behind():
            _migrate()
    finally:
        connection.close()  # releases the lock, even after a failed transaction


def refuse_newer_database(loader: MigrationLoader) -> None:
    replaced = {key for squashed in loader.replacements.values() for key in squashed.replaces}
    unknown = loader.applied_migrations.keys() - loader.disk_migrations.keys() - replaced
    if unknown:
        raise ServiceError(
            f"The database is newer than this Canonkeep (it has {'.'.join(min(unknown))}): "
            "upgrade Canonkeep, or go back to an older dump with `canonkeep restore_database`."
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    refuse_newer_database(executor.loader)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _migrate() -> None:
    if BackgroundProcess(paths.home(), "web").is_running():
        raise ServiceError("Canonkeep was upgraded while it ran: restart `canonkeep serve` first.")
    postgres = embedded_postgres()
    if postgres and MigrationExecutor(connection).loader.applied_migrations:
        dump = dump_database(postgres, "before-upgrade")
        print(f"Upgrading the database; its former state is in {dump}", file=sys.stderr)
    call_command("migrate", interactive=False, verbosity=0, stdout=sys.stderr)
