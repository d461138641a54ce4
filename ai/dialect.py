"""What one server accepts in a request, learnt from what it refuses."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ai.config import ChatConfig
from ai.errors import BadRequest, ModelError, NoCredit, RateLimited, TooLong

LONGEST_REPLY_TOKENS = 4096
# A reasoning model's hidden thoughts count against its limit on the reply.
THINKING_TOKENS = 12_000


@dataclass(frozen=True)
class Dialect:
    limit_name: str = "max_tokens"
    temperature: bool = True
    stream_options: bool = True
    schemas: bool = True
    tools: bool = True
    reasons_beside_tools: bool = True

    def options(
        self,
        config: ChatConfig,
        *,
        prompt_tokens: int,
        temperature: float,
        stream: bool,
        schema: dict[str, Any] | None,
        tools: list[dict[str, Any]],
    ) -> dict[str, Any]:
        """A request's fields besides its messages. A field is omitted, never null."""
        limit = min(config.window - prompt_tokens, LONGEST_REPLY_TOKENS)
        if self.limit_name == "max_completion_tokens":
            limit += THINKING_TOKENS
        options: dict[str, Any] = {self.limit_name: limit} if self.limit_name else {}
        if self.temperature:
            options["temperature"] = temperature
        if stream:
            options["stream"] = True
            if self.stream_options:
                options["stream_options"] = {"include_usage": True}
        if schema and self.schemas:
            shape = {"name": "reply", "strict": True, "schema": schema}
            options["response_format"] = {"type": "json_schema", "json_schema": shape}
        if tools and self.tools:
            options["tools"] = tools
            if not self.reasons_beside_tools:
                options["reasoning_effort"] = "none"
        if config.is_at("openrouter.ai") and options.keys() & {"tools", "response_format"}:
            options["extra_body"] = {"provider": {"require_parameters": True}}
        return options

    def after(self, error: ModelError, sent: dict[str, Any]) -> "Dialect | None":
        """A plainer dialect that may avoid the error, if there is one."""
        if isinstance(error, NoCredit | RateLimited | TooLong):
            return None

        def blames(field: str, pattern: str = "") -> bool:
            return field in sent and bool(re.search(pattern or field, error.detail, re.I))

        if blames("max_tokens", "max_completion_tokens"):
            return replace(self, limit_name="max_completion_tokens")
        if blames("max_tokens") or blames("max_completion_tokens"):
            return replace(self, limit_name="")
        if blames("temperature"):
            return replace(self, temperature=False)
        if blames("stream_options", "stream_options|include_usage"):
            return replace(self, stream_options=False)
        if blames("tools", "reasoning_effort") and self.reasons_beside_tools:
            return replace(self, reasons_beside_tools=False)
        # Some servers refuse without saying what; OpenRouter finds "no endpoints".
        is_vague = isinstance(error, BadRequest) or "no endpoints found" in error.detail.lower()
        if blames("tools", r"tool|function.call") or (is_vague and "tools" in sent):
            return replace(self, tools=False)
        if blames("response_format", "response_format|schema|grammar") or (
            is_vague and "response_format" in sent
        ):
            return replace(self, schemas=False)
        return None


_learnt: dict[tuple[str, str], Dialect] = {}


def dialect_of(config: ChatConfig) -> Dialect:
    if known := _learnt.get((config.base_url, config.model)):
        return known
    if config.is_at("openai.com"):
        return Dialect(limit_name="max_completion_tokens")
    # OpenRouter would otherwise rule out every reasoning model for its lack of a temperature.
    return Dialect(temperature=not config.is_at("openrouter.ai"))


def remember(config: ChatConfig, dialect: Dialect) -> None:
    """Keep a dialect that worked, for as long as this process lives."""
    _learnt[config.base_url, config.model] = dialect
