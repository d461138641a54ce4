"""PostgreSQL, pgvector and Valkey from conda-forge, installed once per user."""

import shutil
import sys
import tempfile
from pathlib import Path

from ai import conda
from config import paths
from config.services.errors import ServiceError
from config.services.locks import lock

# A data folder opens only under the major version that made it.
POSTGRES_MAJOR = 18
CHANNEL = conda.CHANNEL
PACKAGES = [f"postgresql {POSTGRES_MAJOR}.*", "pgvector >=0.8,<1", "valkey-server >=8"]


def program(name: str) -> str:
    return str(install_once(f"services-{POSTGRES_MAJOR}", PACKAGES, name))


def install_once(folder: str, packages: list[str], name: str) -> Path:
    """The path of one of the packages' programs, which are downloaded at their first use."""
    prefix = paths.cache() / folder
    path = prefix / "bin" / name
    if not path.exists():
        with lock(paths.cache() / "services.lock"):
            if not path.exists():
                _install(prefix, packages)
    return path


def _install(prefix: Path, packages: list[str]) -> None:
    names = ", ".join(package.split()[0] for package in packages)
    print(f"Downloading {names} (only this once)…", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=prefix.parent, prefix="download-") as scratch:
        try:
            unpacked = conda.install(packages, Path(scratch), prefix, CHANNEL)
        except Exception as error:  # rattler's errors share no base class
            cause = str(error).strip().partition("\n")[0]
            raise ServiceError(
                f"Could not download {names} from conda-forge ({cause}). "
                "Check the connection and try again, or set DATABASE_URL and REDIS_URL."
            ) from error
        shutil.rmtree(prefix, ignore_errors=True)
        unpacked.rename(prefix)
