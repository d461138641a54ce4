from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum


class Verdict(StrEnum):
    OK = "ok"
    NOTE = "note"  # worth knowing, and nothing is broken
    PROBLEM = "problem"


@dataclass(frozen=True)
class Finding:
    subject: str
    verdict: Verdict
    text: str
    # May only queue the work: the doctor then waits for every campaign's jobs.
    repair: Callable[[], object] | None = None
