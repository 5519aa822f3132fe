"""Logging, to standard error. Utterances and keys stay out of it."""

import json
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from logging import WARNING, Formatter, LogRecord
from typing import Any

from reibun_app.config import Config

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class DiscreetFormatter(Formatter):
    """Shows an exception's type and stack, but not its message, which may quote what a user said."""

    def formatException(self, info: Any) -> str:  # noqa: N802
        kind, _, stack = info
        return "".join(traceback.format_tb(stack)) + f"{kind.__module__}.{kind.__qualname__}"


class JsonFormatter(DiscreetFormatter):
    """One object on each line, with what the record has as `fields`."""

    def format(self, record: LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage().strip(),
            "process": record.process,
            "request_id": request_id.get(),
            **getattr(record, "fields", {}),
            "exception": self.formatException(record.exc_info) if record.exc_info else None,
        }
        return json.dumps({name: value for name, value in line.items() if value is not None})


def _shorten_warning(record: LogRecord) -> bool:
    """While the database is away, DBOS warns of each retry with a whole stack."""
    if record.levelno == WARNING:
        record.msg, record.args, record.exc_info = record.getMessage().partition("\n")[0], None, None
    return True


def logging_for(config: Config) -> dict[str, Any]:
    """What `logging.config.dictConfig` takes."""
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {
            "text": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(message)s"},
            "json": {"()": JsonFormatter},
        },
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": config.log_format}},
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
