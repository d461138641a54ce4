import os
import signal
import sys
import threading
import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connections

from campaigns.accounts import owner_claim_path
from config import paths
from config.serving.address import Address
from config.serving.supervisor import Supervisor, sole_use_of_home

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Command(BaseCommand):
    help = "Run Canonkeep: its database, web server and worker. Ctrl-C stops them all."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets players on your network in"
        )
        parser.add_argument("--port", type=int, default=8000, help="8000 unless given; 0 picks one")
        parser.add_argument("--no-browser", action="store_true", help="do not open a browser")

    def handle(self, *args: str, host: str, port: int, no_browser: bool, **options: Any) -> None:
        _stop_on_signals()
        with suppress(KeyboardInterrupt), sole_use_of_home():
            address = Address(host, port)
            supervisor = Supervisor(address)
            self.say("Starting Canonkeep…")
            with supervisor.running():
                first_page = self.announce(address)
                if not no_browser:
                    _open_browser(first_page)
                supervisor.watch()

    def announce(self, address: Address) -> str:
        claim_path = owner_claim_path()
        connections.close_all()
        base = settings.CANONKEEP_URL or address.url
        lines = [f"Canonkeep is running at {address.url}/"]
        lines += [f"Players on your network can open {url}/" for url in address.network_urls()]
        lines.append(f"Your data and logs are in {paths.home()}. Ctrl-C stops it.")
        if claim_path:
            lines += ["", "Create your account with this one-time link:", base + claim_path]
        self.say("\n".join(lines))
        return base + (claim_path or "/")

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def _stop_on_signals() -> None:
    def stop(*_: object) -> None:
        # A second Ctrl-C must not leave the stopping half done.
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, stop)


def _open_browser(url: str) -> None:
    # With no desktop, a text browser would take over the terminal.
    desktop = {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys()
    if desktop or sys.platform == "darwin":
        threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
