"""A Postgres of one's own, which may be stopped or filled up without harm to other tests."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

# Postgres refuses to run as root.
_OWNER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def programs():
    """The folder of the server's programs, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).parent


class Postgres:
    def __init__(self, folder):
        self.folder = folder
        self._port, password = free_port(), secrets.token_hex(16)
        self.url = f"postgresql://reibun:{password}@127.0.0.1:{self._port}/postgres"
        (folder / "password").write_text(password)
        if _OWNER:
            for path in (folder, folder / "password"):
                shutil.chown(path, _OWNER)
        self._run("initdb", "-U", "reibun", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N")

    def start(self):
        self._run("pg_ctl", "start", "-l", "log", "-o", f"-h 127.0.0.1 -p {self._port} -k {self.folder}")

    def stop(self, mode="fast"):
        """The mode `immediate` is a crash: the next start has to recover."""
        self._run("pg_ctl", "stop", "-m", mode)

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=_OWNER, check=True, stdout=subprocess.DEVNULL)


@contextmanager
def own_postgres(parent=None):
    with tempfile.TemporaryDirectory(prefix="reibun-postgres-", dir=parent) as folder:
        postgres = Postgres(Path(folder))
        postgres.start()
        try:
            yield postgres
        finally:
            if (postgres.folder / "data/postmaster.pid").exists():
                postgres.stop("immediate")
