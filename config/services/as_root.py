"""PostgreSQL refuses to run as root, and `nobody` cannot enter root's folders."""

import os
import subprocess
from functools import cache
from pathlib import Path

from config.services.errors import ServiceError

NOBODY = 65534
# In a user namespace the server sees itself as nobody, while its files stay root's.
IN_NAMESPACE = ["unshare", "--user", f"--map-user={NOBODY}", f"--map-group={NOBODY}"]
# Containers forbid namespaces: there it really is nobody, with leave to pass closed folders.
AS_NOBODY = [
    "setpriv",
    f"--reuid={NOBODY}",
    f"--regid={NOBODY}",
    "--clear-groups",
    "--securebits=+no_setuid_fixup",
    "--inh-caps=+dac_override",
    "--ambient-caps=+dac_override",
]


def unprivileged(data: Path) -> list[str]:
    """What to put before a server program's command so that it accepts this data folder."""
    if os.geteuid() != 0:
        return []
    wrapper, owner = _way_down()
    if data.exists() and data.stat().st_uid != owner:
        for path in [*data.rglob("*"), data]:
            os.chown(path, owner, owner, follow_symlinks=False)
    return wrapper


@cache
def _way_down() -> tuple[list[str], int]:
    for wrapper, owner in [(IN_NAMESPACE, 0), (AS_NOBODY, NOBODY)]:
        try:
            subprocess.run([*wrapper, "true"], check=True, capture_output=True)
        except (OSError, subprocess.CalledProcessError):
            continue
        return wrapper, owner
    raise ServiceError(
        "PostgreSQL cannot run as root here: run Canonkeep as an ordinary user, "
        "or set DATABASE_URL."
    )
