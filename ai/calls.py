"""One call to a chat model: sent, read, and reported to whoever keeps the accounts."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ai.config import ChatConfig
from ai.dialect import dialect_of, remember
from ai.endpoint import connect, error_from, translated_errors
from ai.errors import BadReply, ContextOverflow, ModelError, RateLimited, Unreachable
from ai.fitting import BYTES_PER_TOKEN, count_tokens
from ai.replies import NOT_A_CHAT_REPLY, Reply, storable

# A reply that is not streamed is silent until its end, so it gets this many timeouts.
WHOLE_REPLY_TIMEOUTS = 5
# A longer wait is the caller's to schedule.
SHORT_WAIT_SECONDS = 3
TOKENS_PER_MESSAGE = 8

Message = dict[str, Any]


@dataclass(frozen=True)
class Call:
    purpose: str
    model: str
    prompt_tokens: int
    completion_tokens: int
    is_estimate: bool
    seconds: float
    error: ModelError | None


class Meter:
    """Hooks around every call. Either may raise, to stop the work that is making it."""

    def before_call(self) -> None:
        pass

    def after_call(self, call: Call) -> None:
        pass


@dataclass(frozen=True)
class Request:
    purpose: str
    messages: list[Message]
    temperature: float = 0
    stream: bool = False
    schema: dict[str, Any] | None = None
    tools: list[dict[str, Any]] = field(default_factory=list)

    @property
    def tokens(self) -> int:
        return message_tokens(self.messages) + (count_tokens(self.tools) if self.tools else 0)


def message_tokens(messages: list[Message]) -> int:
    return sum(
        TOKENS_PER_MESSAGE
        + len((message.get("content") or "").encode("utf-8", "replace")) // BYTES_PER_TOKEN
        + sum(count_tokens(call["function"]) for call in message.get("tool_calls", ()))
        for message in messages
    )


def call_model(config: ChatConfig, request: Request, meter: Meter) -> Iterator[Reply]:
    """The same reply each time it has grown. It is complete if nothing is raised."""
    if request.tokens > config.prompt_tokens:
        raise ContextOverflow(
            f"The text does not fit the model's context window of {config.window:,} tokens."
        )
    meter.before_call()
    reply = Reply()
    started = time.monotonic()
    failure = None
    try:
        yield from _negotiate(config, request, reply)
        reply.require_complete()
    except ModelError as error:
        failure = error
        raise
    finally:  # Also when the reader stops early: those tokens were spent too.
        meter.after_call(_account(config, request, reply, time.monotonic() - started, failure))


def _negotiate(config: ChatConfig, request: Request, reply: Reply) -> Iterator[Reply]:
    dialect = dialect_of(config)
    has_waited = False
    while True:
        options = dialect.options(
            config,
            prompt_tokens=request.tokens,
            temperature=request.temperature,
            stream=request.stream,
            schema=request.schema,
            tools=request.tools,
        )
        try:
            for body in _bodies(config, request.messages, options):
                reply.add(body)
                remember(config, dialect)
                yield reply
            return
        except ModelError as error:
            wait = error.retry_after or 0
            if reply != Reply():
                raise
            if isinstance(error, RateLimited) and wait <= SHORT_WAIT_SECONDS and not has_waited:
                time.sleep(wait)
                has_waited = True
            elif plainer := dialect.after(error, options):
                dialect = plainer
            else:
                raise


def _bodies(
    config: ChatConfig, messages: list[Message], options: dict[str, Any]
) -> Iterator[dict[str, Any]]:
    from openai import Stream

    whole = config.timeout * WHOLE_REPLY_TIMEOUTS
    silence = config.timeout if options.get("stream") else whole
    deadline = time.monotonic() + whole
    sendable: Any = [{**it, "content": storable(it.get("content") or "")} for it in messages]
    with (
        translated_errors(config.base_url, config.api_key),
        connect(config.base_url, config.api_key, silence) as client,
        client.chat.completions.with_streaming_response.create(
            model=config.model, messages=sendable, **options
        ) as response,
    ):
        if "text/event-stream" in response.headers.get("content-type", ""):
            # Keep-alive comments are not an answer, so the clock is checked beneath the parser.
            wire: Any = response.http_response
            chunks = wire.iter_bytes()
            wire.iter_bytes = lambda: _until(deadline, chunks)
            for chunk in Stream(cast_to=object, response=wire, client=client):
                yield _checked(chunk, config)
        else:  # Also from a server that ignores the wish for a stream.
            yield _whole_body(b"".join(_until(deadline, response.iter_bytes())), config)


def _until(deadline: float, chunks: Iterator[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        if time.monotonic() > deadline:
            raise Unreachable("The model took too long to answer.")
        yield chunk


def _whole_body(content: bytes, config: ChatConfig) -> dict[str, Any]:
    try:
        body = _checked(json.loads(content), config)
        choice = body["choices"][0]
        choice["finish_reason"] = choice.get("finish_reason") or "stop"
    except (ValueError, LookupError, TypeError, AttributeError):
        raise BadReply(NOT_A_CHAT_REPLY) from None
    return body


def _checked(body: Any, config: ChatConfig) -> dict[str, Any]:
    """The body, unless it is an error that came with a 200."""
    if not isinstance(body, dict):
        raise error_from(200, body, config.api_key)
    choices = body.get("choices")
    for part in [body, *(choices if isinstance(choices, list) else [])]:
        if isinstance(part, dict) and part.get("error"):
            raise error_from(200, part, config.api_key)
    return body


def _account(
    config: ChatConfig, request: Request, reply: Reply, seconds: float, error: ModelError | None
) -> Call:
    counts = [reply.usage.get("prompt_tokens"), reply.usage.get("completion_tokens")]
    counted = [count for count in counts if isinstance(count, int) and 0 <= count < 10**9]
    is_estimate = len(counted) < 2 or not any(counted)
    if reply == Reply():
        counted, is_estimate = [0, 0], False
    elif is_estimate:
        written = message_tokens([{"content": reply.content, "tool_calls": reply.tool_calls}])
        counted = [request.tokens, written + reply.thought_characters // BYTES_PER_TOKEN]
    return Call(request.purpose, config.model, counted[0], counted[1], is_estimate, seconds, error)
