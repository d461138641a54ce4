"""The `canonkeep` command: Django's commands, with a database that is up and migrated."""

import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from difflib import get_close_matches
from importlib import metadata

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, get_commands, load_command_class
from django.db import OperationalError, connection, connections
from django.db.migrations.loader import MigrationLoader

from campaigns.errors import Refusal
from config import paths
from config.schema import bring_up_to_date, refuse_newer_database
from config.services.embedded import embedded_postgres, point_at_embedded_services
from config.services.errors import ServiceError
from config.startup import loading_code

# These need no database, or see to it themselves.
STARTS_NOTHING = {
    "check",
    "collectstatic",
    "diffsettings",
    "findstatic",
    "makemigrations",
    "restore_database",
    "serve",
    "startapp",
}
# These must see the tables as they are.
MIGRATES_NOTHING = {"dbshell", "dump_database", "migrate", "showmigrations", "sqlmigrate"}


def main() -> None:
    arguments = sys.argv[1:]
    # Unwind on these as on Ctrl-C, so that what was started is stopped.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)
    except Exception as error:
        if "--traceback" in arguments:
            raise
        print(f"canonkeep: {explain(error)}", file=sys.stderr)
        sys.exit(getattr(error, "returncode", 1))


def run(arguments: list[str]) -> None:
    if arguments[:1] in (["--version"], ["version"]):
        print(f"canonkeep {version()}")
        return
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    paths.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    point_at_embedded_services()
    with loading_code():
        django.setup()
    if arguments[:1] == ["help"]:
        arguments = [*arguments[1:2], "--help"]
    if not arguments or arguments[0] in ("-h", "--help"):
        print(overview())
        return

    name, *rest = arguments
    command = find_command(name)
    options = vars(command.create_parser("canonkeep", name).parse_args(rest))
    if name == "makemigrations":
        warnings.filterwarnings("ignore", "Got an error checking a consistent migration history")
    with nullcontext() if name in STARTS_NOTHING else database(name not in MIGRATES_NOTHING):
        if name == "migrate":
            refuse_newer_database(MigrationLoader(connection))
        command.execute(*options.pop("args", ()), **options)


@contextmanager
def database(migrated: bool) -> Iterator[None]:
    postgres = embedded_postgres()
    with postgres.in_use() if postgres else nullcontext():
        try:
            if migrated:
                bring_up_to_date()
            yield
        finally:
            connections.close_all()


def find_command(name: str) -> BaseCommand:
    commands = get_commands()
    if name not in commands:
        close = get_close_matches(name, commands, n=1)
        hint = f"Did you mean {close[0]}?" if close else "See `canonkeep --help`."
        raise CommandError(f"There is no command {name!r}. {hint}")
    return load_command_class(commands[name], name)


def overview() -> str:
    ours = [name for name, app in get_commands().items() if not app.startswith("django.")]
    lines = ["usage: canonkeep COMMAND [options]", ""]
    for name in sorted(ours, key=lambda name: (name != "serve", name)):
        summary = " ".join(find_command(name).help.split()).partition(". ")[0].rstrip(".")
        lines.append(f"  {name:<28}{summary}")
    lines += ["", "`canonkeep COMMAND --help` tells more. Django's own commands work too."]
    return "\n".join(lines)


def version() -> str:
    try:
        return metadata.version("canonkeep")
    except metadata.PackageNotFoundError:
        return "from source"


def explain(error: Exception) -> str:
    text = " ".join(str(error).split())
    if isinstance(error, CommandError | Refusal | ServiceError | ImproperlyConfigured):
        return text.removeprefix("Error: ").removeprefix("CommandError: ")
    if isinstance(error, OperationalError):
        return f"The database failed: {text}"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return f"{type(error).__name__}: {text} (--traceback shows where)"
