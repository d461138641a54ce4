"""Which services are ours to run: those whose URL the user has not set."""

import os

from config import paths
from config.services.errors import ServiceError
from config.services.postgres import Postgres
from config.services.valkey import Valkey


def point_at_embedded_services() -> None:
    """Fill in the missing URLs, before Django reads them. This starts nothing."""
    home = paths.home()
    for variable, service in [("DATABASE_URL", Postgres(home)), ("REDIS_URL", Valkey(home))]:
        if not os.environ.get(variable):
            os.environ[variable] = service.url


def embedded_postgres() -> Postgres | None:
    postgres = Postgres(paths.home())
    return postgres if os.environ.get("DATABASE_URL") == postgres.url else None


def require_embedded_postgres() -> Postgres:
    if postgres := embedded_postgres():
        return postgres
    raise ServiceError("DATABASE_URL names an external database: use pg_dump and pg_restore on it.")


def embedded_valkey() -> Valkey | None:
    valkey = Valkey(paths.home())
    return valkey if os.environ.get("REDIS_URL") == valkey.url else None
