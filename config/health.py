"""Whether the database, the broker and a worker all answer."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error as DatabaseError
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from kombu.exceptions import KombuError
from redis.exceptions import RedisError

from config.celery import app

WORKER_SECONDS = 1.5


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    parts = {"database": _database_answers(), **queue_answers()}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)


def _database_answers() -> bool:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return False
    return True


def queue_answers() -> dict[str, bool]:
    try:
        with app.connection_for_write(connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0)
            replies = app.control.ping(timeout=WORKER_SECONDS, limit=1, connection=broker)
    except (KombuError, RedisError, OSError):
        return {"broker": False, "worker": False}
    return {"broker": True, "worker": bool(replies)}
