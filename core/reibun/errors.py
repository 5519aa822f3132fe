"""Errors that users can meet.

ReibunError
├── InvalidDataError      examples, entity lists, a thesaurus or settings are faulty
├── InvalidRequestError   an extraction request can't be answered as it stands
└── StaleBaseError        a saved extractor can't be loaded, and has to be built again
"""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import ValidationError

from reibun.limits import message_of

_FAULTS_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing that is wrong, what to do about it, and where it is."""

    message: str
    line: int | None = None

    def __str__(self) -> str:
        return self.message if self.line is None else f"Line {self.line}: {self.message}"


class ReibunError(Exception):
    """The base of all of Reibun's errors."""


class InvalidDataError(ReibunError, ValueError):
    """Data is faulty. `faults` holds every fault, and the message the first few."""

    def __init__(self, faults: str | Iterable[Fault]) -> None:
        self.faults = [Fault(faults)] if isinstance(faults, str) else list(faults)
        super().__init__(self.faults)

    def __str__(self) -> str:
        lines = [str(fault) for fault in self.faults[:_FAULTS_SHOWN]]
        if len(self.faults) > _FAULTS_SHOWN:
            lines.append(f"... and {len(self.faults) - _FAULTS_SHOWN} more.")
        return "\n".join(lines)


class InvalidRequestError(ReibunError, ValueError):
    """A request is faulty or past a limit."""


class StaleBaseError(ReibunError):
    """A saved extractor is damaged, or was written by other code or with another encoder."""

    def __str__(self) -> str:
        return f"The file {self.args[0]}. Build the extractor from its examples, and save it again."


def faults_of(error: ValidationError, line: int | None = None) -> list[Fault]:
    """Pydantic's findings, each with the path of its field."""
    faults = []
    for found in error.errors(include_url=False, include_input=False):
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in found["loc"])
        message = message_of(found)
        faults.append(Fault(f"{path.lstrip('.')}: {message}" if path else message, line))
    return faults
