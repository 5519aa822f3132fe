import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.app.conftest import client, db_url, flights, launch, postgres_url, sqlite_url
from tests.operations.postgres import programs

__all__ = ["client", "db_url", "flights", "launch", "postgres_url", "sqlite_url"]


@pytest.fixture
def postgres_programs():
    if not programs():
        pytest.skip("The Postgres server is not installed.")


@pytest.fixture
def small_disk():
    """A file system of its own, of 128 MB."""
    with tempfile.TemporaryDirectory(prefix="reibun-disk-") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", "size=128m", "tmpfs", folder]
        if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("Mounting a small disk needs root on Linux.")
        yield Path(folder)
        subprocess.run(["umount", "--lazy", folder], check=True)
