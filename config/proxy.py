"""Living behind a proxy."""

import re
from collections.abc import Callable

from django.core.exceptions import ImproperlyConfigured
from django.http import HttpRequest, HttpResponse

Handler = Callable[[HttpRequest], HttpResponse]


def public_url(given: str) -> str:
    url = given.strip().rstrip("/").lower()
    if url and not re.fullmatch(r"https?://[a-z0-9.-]+(:\d+)?", url):
        raise ImproperlyConfigured(
            "CANONKEEP_URL must be an address with no path, such as https://canon.example.org"
        )
    return url


def client_address(get_response: Handler) -> Handler:
    """Behind a proxy everyone has its address, and the login throttle would count them as one."""

    def restore_address(request: HttpRequest) -> HttpResponse:
        # Only the last entry is the proxy's own word; a client can write the rest.
        if address := request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip():
            request.META["REMOTE_ADDR"] = address[:45]
        return get_response(request)

    return restore_address
