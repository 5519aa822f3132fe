"""A large project's base is stored, as a cache that is never trusted and never outlives an erasure."""

import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from reibun_app.serving.bases import Base
from reibun_app.storage import backup, bases, schema
from tests.app.harness import FLIGHTS, PROJECT, eventually, extract, many_examples, serving, upload
from tests.markup import example

PROBES = ["fly to nyc", "please play bala for me", "dim the lamp", "play bal for me and then " * 30]
SECRET = example("my code is zorblat", "code")


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(bases, "PART_BYTES", 200_000)


def answers(client):
    return [extract(client, text) for text in PROBES]


def stored(database):
    """The revision of each base, by id, once all are whole."""
    with database.reading() as connection:
        rows = connection.execute(schema.bases.select()).all()
    return {row.id: row.revision for row in rows} if all(row.is_whole for row in rows) else {}


def await_stored(database, *revisions):
    eventually(lambda: sorted(stored(database).values()) == list(revisions))


def holds(database, word):
    with database.reading() as connection:
        query = sa.select(schema.base_parts.c.data).order_by(*schema.base_parts.primary_key)
        return word in b"".join(connection.scalars(query))


def test_a_restart_loads_the_bases_and_replays_the_edits(db_url, database, monkeypatch):
    with serving(db_url, rebuild_after=3600) as client:
        upload(client, many_examples())
        client.post(f"{PROJECT}/examples", json=example("dim the [light](device)", "dim"))
        client.post(f"{PROJECT}/publish")
        latest = upload(client, FLIGHTS).json()["revision"]
        await_stored(database, 1, latest)
        before = answers(client), extract(client, PROBES[0], draft=True)
    monkeypatch.setattr("reibun_app.serving.bases.build", None)
    with serving(db_url, rebuild_after=3600) as client:
        assert (answers(client), extract(client, PROBES[0], draft=True)) == before
        client.delete(f"{PROJECT}/publish")
        await_stored(database, latest)


def test_a_damaged_base_is_built_and_stored_again(db_url, database):
    with serving(db_url) as client:
        upload(client, many_examples())
        damaged, before = eventually(lambda: stored(database)), answers(client)
    with database.writing() as connection:
        connection.execute(schema.base_parts.delete().where(schema.base_parts.c.number == 1))
    with serving(db_url) as client:
        assert answers(client) == before
        eventually(lambda: stored(database).keys() - damaged.keys())
        await_stored(database, 1)


def test_erasure_reaches_stored_bases_and_those_on_their_way(client, database):
    upload(client, many_examples())
    secret = client.post(f"{PROJECT}/examples", json=SECRET).json()["id"]
    published = upload(client, FLIGHTS).json()["revision"]
    client.post(f"{PROJECT}/publish")
    await_stored(database, published)
    assert holds(database, b"zorblat")
    with database.writing() as connection:
        connection.execute(schema.base_parts.delete().where(schema.base_parts.c.number == 1))
    late = Base(database, "default", published, "")
    late.first_extractor()

    erased = client.delete(f"{PROJECT}/examples/{secret}", params={"erase": True}).json()["revision"]
    assert not holds(database, b"zorblat")
    await_stored(database, published, erased)
    with database.writing() as connection:
        connection.execute(schema.bases.delete())
    late.store(threading.Event())
    assert not stored(database)


def test_backups_leave_bases_out_and_deletion_removes_them(client, database, tmp_path):
    upload(client, many_examples())
    await_stored(database, 1)
    backup.back_up(database, tmp_path / "backup")
    with closing(sqlite3.connect(tmp_path / "backup")) as copy:
        assert [copy.execute(f"SELECT count(*) FROM {name}").fetchone() for name in schema.DERIVED] == [
            (0,)
        ] * 2
    client.delete(PROJECT)
    assert not holds(database, b"Reibun")


def test_a_project_is_served_without_room_for_its_base(sqlite_url, monkeypatch):
    with serving(sqlite_url) as client:
        upload(client, many_examples())
        before = answers(client)
    monkeypatch.setattr("tempfile.tempdir", "/no/such/folder")
    with serving(sqlite_url) as client:
        assert answers(client) == before
