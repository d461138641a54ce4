"""The Celery worker. Its one task runs whatever the job table holds."""

import os

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")

from campaigns.jobs.broker import broker_options
from campaigns.jobs.lanes import SLOTS, WORK_TASK

app = Celery("canonkeep")
app.conf.update(
    broker_options(),
    worker_pool="threads",
    # Spare threads answer wake-ups at once while every lane is full.
    worker_concurrency=sum(SLOTS.values()) + 2,
    worker_hijack_root_logger=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
)


@app.task(name=WORK_TASK)
def work(lane: str) -> None:
    from campaigns.jobs.worker import work_lane

    work_lane(lane)


@signals.worker_ready.connect
def start_sweeping(**_: object) -> None:
    from campaigns.jobs.worker import start_sweeper

    start_sweeper()


@signals.worker_shutting_down.connect
def stop_taking_jobs(**_: object) -> None:
    from campaigns.jobs.running import hand_back_jobs
    from campaigns.jobs.worker import stopping

    stopping.set()
    hand_back_jobs()
