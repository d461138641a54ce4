"""Waking workers. A lost message costs only time, because the sweep finds every due job."""

import logging
from functools import cache
from typing import TYPE_CHECKING, Any

from django.conf import settings

from campaigns.jobs.lanes import WORK_TASK

if TYPE_CHECKING:
    from celery import Celery

logger = logging.getLogger(__name__)


def broker_options() -> dict[str, Any]:
    url = settings.REDIS_URL
    if url.startswith("unix://"):
        url = "redis+socket://" + url.removeprefix("unix://")
    return {
        "broker_url": url,
        "task_ignore_result": True,
        "task_default_queue": "canonkeep",
        "broker_transport_options": {"socket_connect_timeout": 2, "socket_timeout": 5},
    }


@cache
def _sender() -> "Celery":
    from celery import Celery

    app = Celery("canonkeep", set_as_current=False, fixups=[])
    app.conf.update(broker_options())
    app.conf.broker_transport_options["max_retries"] = 0
    return app


def wake(lane: str) -> None:
    if not settings.REDIS_URL:
        return
    try:
        _sender().send_task(WORK_TASK, args=[str(lane)], retry=False, expires=60)
    except Exception as error:
        logger.info("The broker did not take a wake-up: %s", error)
