"""Functions that a model may ask to have run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from ai.errors import BadReply
from ai.fitting import as_json
from ai.schemas import Output, parse_output, plain_schema


@dataclass(frozen=True)
class Tool(Generic[Output]):
    """`run` gets validated arguments, and returns text or data for the model to read."""

    name: str
    description: str
    arguments: type[Output]
    run: Callable[[Output], Any]

    def definition(self) -> dict[str, Any]:
        function = {
            "name": self.name,
            "description": self.description,
            "parameters": plain_schema(self.arguments),
        }
        return {"type": "function", "function": function}


def run_tool_call(call: dict[str, Any], tools: Sequence[Tool]) -> str:
    """The call's result. A model's mistake is explained to it, so that it can try again."""
    function = call["function"]
    tool = next((tool for tool in tools if tool.name == function["name"]), None)
    if tool is None:
        return "There is no such tool."
    try:
        arguments = parse_output(function["arguments"] or "{}", tool.arguments)
    except BadReply as error:
        return f"Nothing was done. {error}"
    result = tool.run(arguments)
    return result if isinstance(result, str) else as_json(result)
