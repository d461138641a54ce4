"""Reaching an OpenAI-compatible server, and putting its failures into plain words."""

import json
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from ai import errors

if TYPE_CHECKING:
    import openai

OPENAI_URL = "https://api.openai.com/v1"
CONNECT_SECONDS = 5
LONGEST_WAIT_SECONDS = 24 * 3600

NO_CREDIT = re.compile(r"insufficient_quota|credit.balance|insufficient.credits|billing_hard", re.I)
OVERFLOW = re.compile(
    r"context.(length|size|window|overflow)|prompt is too long|too many (input )?tokens"
    r"|maximum (model length|number of tokens)|tokens to keep",
    re.I,
)


def connect(base_url: str, api_key: str, timeout: float) -> "openai.OpenAI":
    import openai  # Half a second and 40 MB, which most commands never need.

    return openai.OpenAI(
        base_url=base_url or OPENAI_URL,
        # With no key, the package would send OPENAI_API_KEY to whatever server this is.
        api_key=api_key or "none",
        timeout=openai.Timeout(timeout, connect=CONNECT_SECONDS),
        max_retries=0,
        http_client=openai.DefaultHttpxClient(follow_redirects=False),
    )


def host_of(base_url: str) -> str:
    """The server's name for messages, without any password that the address holds."""
    return urlsplit(base_url or OPENAI_URL).netloc.rpartition("@")[2] or "the given address"


@contextmanager
def translated_errors(base_url: str, api_key: str) -> Iterator[None]:
    """Turn whatever the `openai` package raises into a `ModelError` that never holds the key."""
    import httpx2
    import openai

    try:
        yield
    except (openai.APITimeoutError, httpx2.TimeoutException):
        raise errors.Unreachable("The model took too long to answer.") from None
    except openai.APIConnectionError:
        raise errors.Unreachable(
            f"The model's server at {host_of(base_url)} cannot be reached. Is it running?"
        ) from None
    except httpx2.HTTPError:
        raise errors.Unreachable("The connection to the model broke mid-reply.") from None
    except openai.APIStatusError as error:
        wait = error.response.headers.get("retry-after")
        raise error_from(error.status_code, error.body, api_key, wait) from None
    except openai.APIError as error:
        raise error_from(200, error.body or error.message, api_key) from None
    except (json.JSONDecodeError, UnicodeDecodeError):
        raise errors.BadReply("The model's server sent a garbled reply.") from None


def error_from(status: int, body: Any, api_key: str, wait: str | None = None) -> errors.ModelError:
    """Classify an error body, whose shape differs from one server to the next."""
    fields = _error_fields(body)
    said = " ".join(str(fields.get("message") or "").split())
    if api_key:
        said = said.replace(api_key, "[key]")
    said = "" if said.startswith("<") else said[:300]
    quoted = f" It said: “{said}”" if said else ""
    clues = f"{fields.get('type')} {fields.get('code')} {fields.get('param')} {said}"
    if status == 200:  # An error inside a success carries its real status as its code.
        code = str(fields.get("code"))
        status = int(code) if code.isdecimal() else 429 if "rate_limit" in clues else 502
    error = _classify(status, clues, quoted, wait)
    error.detail = clues
    return error


def _classify(status: int, clues: str, quoted: str, wait: str | None) -> errors.ModelError:
    if status == 402 or NO_CREDIT.search(clues):
        return errors.NoCredit(
            "The model's provider says that the account has no credit left. "
            "Work that needs the model waits until the owner tops it up."
        )
    if status == 429:
        return errors.RateLimited(
            "The model's provider asks for a pause (rate limit).", retry_after=_seconds(wait)
        )
    if status == 413 or OVERFLOW.search(clues):
        return errors.ContextOverflow(
            "The text does not fit the model's context window. "
            "Set the window in the model settings to what the server really has."
        )
    if status in (401, 403):  # Not quoted: providers echo a part of the key.
        return errors.Misconfigured("The model's server refused the API key, or needs one.")
    if status in (404, 405):
        return errors.Misconfigured(
            "The server does not know this model, or the address is wrong "
            f"(it usually ends in /v1).{quoted}"
        )
    if 300 <= status < 400:
        return errors.Misconfigured("The model's address redirects. Give the final address.")
    if status in (408, 409) or status >= 500:
        return errors.Unreachable(
            f"The model's server failed (error {status}).{quoted}", retry_after=_seconds(wait)
        )
    return errors.BadRequest(f"The model's server refused the request.{quoted}")


def _error_fields(body: Any) -> dict[str, Any]:
    if isinstance(body, list):
        return _error_fields(body[0] if body else "")
    if not isinstance(body, dict):
        return {"message": body}
    inner = body.get("error") or body.get("detail")
    return _error_fields(inner) if inner else body


def _seconds(header: str | None) -> float | None:
    try:
        seconds = float(header or "")
    except ValueError:
        return None
    return min(max(seconds, 0), LONGEST_WAIT_SECONDS) if math.isfinite(seconds) else None
