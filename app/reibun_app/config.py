"""The service's settings. Each is declared here once, and read from REIBUN_<NAME>."""

import ipaddress
import os
from dataclasses import dataclass, field, fields
from typing import Any, Literal, Self

DEFAULT_DB = "reibun.db"
DEMO_DB = "reibun-demo.db"
MEBIBYTE = 1 << 20


def _setting(default: Any, text: str, *, secret: bool = False, **bounds: float) -> Any:
    return field(default=default, repr=not secret, metadata={"help": text, **bounds})


@dataclass(frozen=True, kw_only=True)
class Config:
    """How one service runs. A project's own settings are stored with the project."""

    db: str = _setting(DEFAULT_DB, "A SQLite file, or a sqlite:/// or postgresql:// URL.", secret=True)
    host: str = _setting("127.0.0.1", "The address to listen on. Any but loopback needs a key.")
    port: int = _setting(8000, "The port to listen on. 0 takes a free one.", ge=0, le=65535)
    workers: int = _setting(1, "Processes that answer requests.", ge=1, le=256)
    admin_key: str = _setting("", "A key that allows everything, besides the stored ones.", secret=True)
    encoder: str = _setting("", "A sentence encoder that helps choose intents: a folder, or a model's name.")
    jobs: bool = _setting(True, "Whether the server runs jobs too, in a process beside it.")
    worker_silence: float = _setting(15.0, "Seconds until a silent worker's jobs are taken over.", ge=1)
    max_body_mb: int = _setting(8, "The largest request body, in MiB, other than an upload.", ge=1)
    max_upload_mb: int = _setting(64, "The largest import or corpus, in MiB, packed and unpacked.", ge=1)
    max_uploads: int = _setting(8, "Uploads that a worker takes at once.", ge=1)
    max_batch: int = _setting(1000, "The most items in one batch.", ge=1)
    max_rate: float = _setting(10_000.0, "Requests a second for each key, in each worker.", ge=0.001)
    max_waiting: int = _setting(100, "Slow requests that may wait for one project in a worker.", ge=1)
    max_jobs: int = _setting(50, "The most unfinished jobs of one project.", ge=1)
    rebuild_after: float = _setting(30.0, "Seconds without a write before edits are folded in.", ge=0)
    revision_wait: float = _setting(
        30.0, "Seconds that a request waits for its project or min_revision.", ge=0
    )
    log_format: Literal["json", "text"] = _setting("json", "How the log is written: json or text.")
    log_requests: Literal["notable", "all", "none"] = _setting(
        "notable", "Which requests are logged: notable (writes and errors), all or none."
    )

    @classmethod
    def load(cls, **given: Any) -> Self:
        """The defaults, overridden by the environment, overridden by what is given and not None."""
        # The command line imports this module for its help texts, and should do so quickly.
        from pydantic import TypeAdapter, ValidationError

        from reibun.errors import faults_of
        from reibun_app.errors import StartupError

        found = {setting.name: os.environ.get(variable(setting.name), "").strip() for setting in fields(cls)}
        chosen = {name: value for name, value in found.items() if value}
        chosen |= {name: value for name, value in given.items() if value is not None}
        try:
            return TypeAdapter(cls).validate_python(chosen)
        except ValidationError as error:
            faults = "; ".join(map(str, faults_of(error)))
            raise StartupError(f"Check the options and the REIBUN_* variables. {faults}.") from None


def variable(name: str) -> str:
    return f"REIBUN_{name.upper()}"


def help_for(name: str) -> str:
    setting = Config.__dataclass_fields__[name]
    default = "none" if setting.default == "" else setting.default
    return f"{setting.metadata['help']} Default: {variable(name)}, or {default}."


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
