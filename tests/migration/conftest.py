import itertools
import sys

import pytest

from reibun_app.cli import main
from reibun_app.client import Client
from tests.app.harness import Server

KEY = "sesame"

_numbers = itertools.count()


@pytest.fixture(scope="package")
def http(tmp_path_factory):
    """`reibun serve --demo` with a key, and a plain HTTP client that doesn't send it."""
    server = Server(tmp_path_factory.mktemp("service"), ["--demo"], {"REIBUN_ADMIN_KEY": KEY})
    try:
        yield server.connect()
    finally:
        server.stop()


@pytest.fixture
def connect(http):
    clients = []

    def connect(project="default", key=KEY):
        clients.append(Client(str(http.base_url), project=project, key=key))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def project(connect):
    """A client of a new, empty project."""
    client = connect(f"test{next(_numbers)}")
    client.configure()
    return client


@pytest.fixture
def reibun(http, tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns all that it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REIBUN_URL", str(http.base_url))
    monkeypatch.setenv("REIBUN_ADMIN_KEY", KEY)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["reibun", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        printed = "".join(capsys.readouterr())
        assert ended.value.code == status, printed
        return printed

    return run
