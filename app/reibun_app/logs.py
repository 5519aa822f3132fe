"""Logging, to standard error. Utterances and keys stay out of it."""

import traceback
from logging import WARNING, Formatter, LogRecord
from typing import Any


class DiscreetFormatter(Formatter):
    """Shows an exception's type and stack, but not its message, which may quote what a user said."""

    def formatException(self, info: Any) -> str:  # noqa: N802
        kind, _, stack = info
        return "".join(traceback.format_tb(stack)) + f"{kind.__module__}.{kind.__qualname__}"


def _shorten_warning(record: LogRecord) -> bool:
    """While the database is away, DBOS warns of each retry with a whole stack."""
    if record.levelno == WARNING:
        record.msg, record.args, record.exc_info = record.getMessage().partition("\n")[0], None, None
    return True


LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "reibun_app": {"level": "INFO"},
        # With a handler of ours, DBOS adds none of its own.
        "dbos": {
            "handlers": ["stderr"],
            "level": "WARNING",
            "propagate": False,
            "filters": [_shorten_warning],
        },
    },
}
