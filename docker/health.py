"""A container's health check: `health.py api` or `health.py worker`. It exits with 1 if that is unwell."""

import sys
from http.client import HTTPConnection

from reibun_app.config import Config


def api_is_ready(config: Config) -> bool:
    connection = HTTPConnection("127.0.0.1", config.port)
    connection.request("GET", "/readyz")
    return connection.getresponse().status == 200


def a_worker_is_alive(config: Config) -> bool:
    """A worker listens on no port, so this looks for a heartbeat in the database."""
    from reibun_app.storage import workers
    from reibun_app.storage.database import Database

    with Database(config.db).reading() as connection:
        return bool(workers.alive(connection))


if __name__ == "__main__":
    check = {"api": api_is_ready, "worker": a_worker_is_alive}[sys.argv[1]]
    sys.exit(0 if check(Config.load()) else 1)
