"""The private broker. It keeps nothing on disk: the job table is the truth."""

import socket

from config.services.programs import program
from config.services.service import Service


class Valkey(Service):
    name = "valkey"
    title = "Valkey"

    @property
    def socket_path(self) -> str:
        return str(self.sockets / "valkey.sock")

    @property
    def url(self) -> str:
        return f"redis+socket://{self.socket_path}"

    def answers(self) -> bool:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(5)
            try:
                connection.connect(self.socket_path)
                connection.sendall(b"PING\r\n")
                return connection.recv(16).startswith(b"+PONG")
            except OSError:
                return False

    def launch(self) -> None:
        options = {"port": "0", "unixsocket": self.socket_path, "save": "", "locale-collate": "C"}
        arguments = [part for name, value in options.items() for part in (f"--{name}", value)]
        self.process.start([program("valkey-server"), *arguments])
