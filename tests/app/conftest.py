import os
import secrets
from contextlib import closing

import psycopg
import pytest
import sqlalchemy as sa

from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate
from tests.app.harness import FLIGHTS, SERVE, Server, serving, upload


@pytest.fixture
def sqlite_url(tmp_path):
    return str(tmp_path / "reibun.db")


@pytest.fixture
def postgres_url():
    """A schema of its own, which is much quicker to make than a database."""
    server = os.environ.get("REIBUN_TEST_POSTGRES")
    if not server:
        pytest.skip("REIBUN_TEST_POSTGRES gives no URL. `.ci/postgres` starts a server.")
    name = f"test_{secrets.token_hex(8)}"
    url = sa.make_url(server).update_query_dict(
        {"options": f"-csearch_path={name}", "application_name": name}
    )
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
        yield url.render_as_string(hide_password=False)
        connection.execute(f"DROP SCHEMA IF EXISTS {name}, {name}_reibun_jobs CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def db_url(request):
    return request.getfixturevalue(f"{request.param}_url")


@pytest.fixture
def database(db_url):
    with closing(Database(db_url)) as database:
        migrate(database)
        yield database


@pytest.fixture
def client(db_url):
    """The whole application in this process, on an empty database."""
    with serving(db_url) as client:
        yield client


@pytest.fixture
def flights(client):
    """The same, with a few examples in the default project."""
    upload(client, FLIGHTS).raise_for_status()
    return client


@pytest.fixture
def launch(tmp_path):
    """Starts `reibun serve`, or another command, in a process of its own."""
    servers = []

    def launch(*arguments, command=SERVE, **environment):
        servers.append(Server(tmp_path, arguments, environment, command))
        return servers[-1]

    yield launch
    for server in servers:
        server.stop()
