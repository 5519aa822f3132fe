"""Logging, to standard error. Utterances and keys stay out of it."""

import traceback
from logging import Formatter
from typing import Any


class DiscreetFormatter(Formatter):
    """Shows an exception's type and stack, but not its message, which may quote what a user said."""

    def formatException(self, info: Any) -> str:  # noqa: N802
        kind, _, stack = info
        return "".join(traceback.format_tb(stack)) + f"{kind.__module__}.{kind.__qualname__}"


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "reibun_app": {"level": "INFO"},
        # With a handler of ours, DBOS adds none of its own.
        "dbos": {"handlers": ["stderr"], "level": "WARNING", "propagate": False},
    },
}
