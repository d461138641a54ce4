"""Where the web server listens, and the names under which people reach it."""

import errno
import http.client
import ipaddress
import socket

import psutil

from config.services.errors import ServiceError


class Address:
    """Holds the port from the start, so that a clash is reported before anything else runs."""

    def __init__(self, host: str, port: int) -> None:
        self.host = host.strip("[]") or "0.0.0.0"
        self.socket = socket.socket(socket.AF_INET6 if ":" in self.host else socket.AF_INET)
        try:
            self._bind(port)
        except (OSError, OverflowError) as error:
            self.socket.close()
            if getattr(error, "errno", None) == errno.EADDRINUSE:
                raise ServiceError(f"Port {port} is in use: choose another with --port.") from error
            cause = getattr(error, "strerror", None) or "a port is a number from 0 to 65535"
            raise ServiceError(f"Cannot listen on {host} port {port}: {cause}.") from error
        bound, self.port = self.socket.getsockname()[:2]
        self.everywhere = ipaddress.ip_address(bound).is_unspecified
        self.local_host = "127.0.0.1" if self.everywhere else self.host

    @property
    def url(self) -> str:
        return self._url_of(self.local_host)

    def network_urls(self) -> list[str]:
        """What players on the same network type."""
        return [self._url_of(ip) for ip in _network_ips() if self.everywhere and ":" not in ip]

    def host_names(self) -> list[str]:
        """The Host headers to accept. Never all, or any website could rebind its name to us."""
        names = ["localhost", "127.0.0.1", "::1", self.host]
        if self.everywhere:
            machine = socket.gethostname().lower()
            names += [*_network_ips(), machine, f"{machine.partition('.')[0]}.local"]
        return [_bracketed(name) for name in dict.fromkeys(names)]

    def is_healthy(self) -> bool:
        connection = http.client.HTTPConnection(self.local_host, self.port, timeout=5)
        try:
            connection.request("GET", "/healthz")
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def _bind(self, port: int) -> None:
        """Exclusively if possible: until one listens, two sockets may share a reusable port."""
        try:
            self.socket.bind((self.host, port))
        except OSError:  # the last run's closed connections hold it for a minute
            self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            self.socket.bind((self.host, port))

    def _url_of(self, host: str) -> str:
        return f"http://{_bracketed(host)}:{self.port}"


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_ips() -> list[str]:
    found = [
        ipaddress.ip_address(address.address)
        for addresses in psutil.net_if_addrs().values()
        for address in addresses
        if address.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [str(ip) for ip in found if not (ip.is_loopback or ip.is_link_local)]
