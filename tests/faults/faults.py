"""What goes wrong. Each fault touches only the instance and the model that the harness started."""

import os
import signal
import time

import redis

from config.services.process import wait_until
from config.services.valkey import Valkey
from tests.config.instance import PATIENCE


def kill(name):
    def fault(instance, model, chance):
        part = instance.part(name)
        killed = part.pid
        # Sometimes the whole family, sometimes only its head, which leaves orphans.
        chance.choice([os.killpg, os.kill])(killed, signal.SIGKILL)
        came_back = wait_until(lambda: part.pid not in (None, killed), PATIENCE)
        assert came_back, f"serve did not bring back {name}"

    return fault


def wipe_broker(instance, model, chance):
    if chance.random() < 0.5:
        kill("valkey")(instance, model, chance)
    else:
        with redis.Redis(unix_socket_path=Valkey(instance.home).socket_path) as broker:
            broker.flushall()


def point_storage_at(instance, target):
    link = instance.home / "storage.new"
    link.symlink_to(target)
    link.replace(instance.home / "storage")


def break_storage(instance, model, chance):
    # A file where the folder should be refuses even root.
    point_storage_at(instance, instance.home / "terminal.txt")
    time.sleep(chance.uniform(0.5, 3))
    point_storage_at(instance, instance.home / "disk")


def hang_model(instance, model, chance):
    model.delay = 12
    time.sleep(chance.uniform(1, 3))
    model.delay = 0


FAULTS = {
    "kill the worker": kill("worker"),
    "kill the web server": kill("web"),
    "kill PostgreSQL": kill("postgres"),
    "wipe the broker": wipe_broker,
    "make storage fail": break_storage,
    "make the model hang": hang_model,
}
