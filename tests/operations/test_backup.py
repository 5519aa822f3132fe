import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import sqlalchemy as sa

from reibun.errors import ReibunError
from reibun_app.errors import ConflictError, NotFoundError
from reibun_app.storage import backup, schema
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate, upgrade
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    downloads,
    eventually,
    extract,
    many_examples,
    serving,
    start_job,
    stored_texts,
    upload,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reibun #1?.backup"


def back_up(db, path, **options):
    with closing(Database(str(db))) as database:
        backup.back_up(database, path, **options)


def restore(path, db, **options):
    with closing(Database(str(db))) as database:
        backup.restore(path, database, **options)


def reibun(*arguments):
    program = [sys.executable, "-c", "from reibun_app.cli import main; main()"]
    return subprocess.run([*program, *map(str, arguments)], capture_output=True, text=True)


def store(db, examples):
    with serving(str(db)) as client:
        upload(client, examples).raise_for_status()


def texts_in(db):
    with serving(str(db)) as client:
        return stored_texts(client)


def test_a_move_keeps_the_answers_of_a_base_with_edits(sqlite_url, postgres_url):
    def answers(client):
        return [extract(client, text, explain=True) for text in ("fly to bergen", "hum abba", "play bal")]

    with serving(sqlite_url) as client:
        upload(client, many_examples()).raise_for_status()
        for text in ("hum a tune", "hum something"):
            client.post(f"{PROJECT}/examples", json={"text": text, "intents": ["hum"]}).raise_for_status()
        before = answers(client)
        assert "is in use" in reibun("move", postgres_url, "--db", sqlite_url).stderr
    moved = reibun("move", postgres_url, "--db", sqlite_url)
    assert moved.stdout.split() == ["project", "revision", "default", "3"], moved.stderr
    assert sa.make_url(postgres_url).password not in moved.stderr
    with serving(postgres_url) as client:
        assert answers(client) == before
        assert client.put("/projects/another").status_code == 201
        assert upload(client, FLIGHTS).json()["revision"] == 4


def test_a_backup_during_writes_holds_one_moment(db_url, path, tmp_path):
    stopping, revisions = threading.Event(), []

    def write(client):
        while not stopping.is_set():
            batch = [{"text": f"line {line} of {len(revisions) + 1}"} for line in range(20)]
            revisions.append(upload(client, batch, mode="replace").raise_for_status().json()["revision"])

    with serving(db_url) as client, ThreadPoolExecutor(1) as threads:
        writing = threads.submit(write, client)
        eventually(lambda: len(revisions) > 2 or writing.done())
        acknowledged = revisions[-1]
        done = reibun("backup", path, "--db", db_url)
        stopping.set()
        writing.result()
    assert done.returncode == 0, done.stderr
    assert path.stat().st_mode & 0o077 == 0
    assert reibun("restore", path, "--db", tmp_path / "new.db").returncode == 0
    with serving(str(tmp_path / "new.db")) as client:
        revision = client.get(PROJECT).json()["revision"]
        assert revision >= acknowledged
        assert set(stored_texts(client)) == {f"line {line} of {revision}" for line in range(20)}


def test_a_restore_erases_data_only_when_told_to_and_never_under_a_server(db_url, path):
    with serving(db_url) as client:
        upload(client, [{"text": "old"}])
        back_up(db_url, path)
        upload(client, [{"text": "new"}])
        with pytest.raises(ConflictError, match="is in use"):
            restore(path, db_url, replace=True)
    with pytest.raises(ConflictError, match="--replace"):
        restore(path, db_url)
    assert texts_in(db_url) == ["old", "new"]
    restore(path, db_url, replace=True)
    assert texts_in(db_url) == ["old"]


def test_a_restore_that_fails_halfway_changes_nothing(db_url, path):
    store(db_url, FLIGHTS)
    back_up(db_url, path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE example_tags SET example_id = example_id + 1000")
    store(db_url, [{"text": "new"}])
    with pytest.raises(ReibunError, match="Nothing was changed"):
        restore(path, db_url, replace=True)
    assert len(texts_in(db_url)) == len(FLIGHTS) + 1


def test_a_job_that_was_unfinished_in_the_backup_runs_again(db_url, path, launch):
    with serving(db_url) as client:
        job = start_job(client, utterances=["fly to oslo", "fly to rome"] * 3, seeds={"city": ["oslo"]})
    back_up(db_url, path)

    def results():
        worker = launch("--db", db_url, command=["worker"])
        with serving(db_url) as client:
            found = downloads(client, job)
            # Before it can forget the job's steps.
            worker.process.kill()
        worker.stop()
        return found

    first = results()
    restore(path, db_url, replace=True)
    assert results() == first


def test_a_backup_leaves_an_older_database_as_it_is(db_url, path, tmp_path):
    with closing(Database(db_url)) as database:
        with database.writing() as connection:
            upgrade(connection, "0001")
            connection.exec_driver_sql("UPDATE projects SET revision = 7")
        backup.back_up(database, path)
        with database.reading() as connection:
            assert not sa.inspect(connection).has_table(schema.jobs.name)
    written = path.read_bytes()
    restore(path, tmp_path / "new.db")
    with serving(str(tmp_path / "new.db")) as client:
        assert client.get(PROJECT).json()["revision"] == 7
    assert path.read_bytes() == written


def as_newer(path):
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE reibun_version SET version_num = '9999'")


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.unlink(), "There is no file"),
        (lambda path: path.write_bytes(b""), "holds no Reibun data"),
        (lambda path: path.write_text('{"text": "hello"}\n' * 99), "not a database"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "malformed|damaged"),
        (as_newer, "newer Reibun"),
    ],
)
def test_a_faulty_backup_is_refused_before_the_database_is_touched(spoil, message, path, tmp_path):
    store(tmp_path / "old.db", FLIGHTS)
    back_up(tmp_path / "old.db", path)
    spoil(path)
    with pytest.raises(ReibunError, match=message):
        restore(path, tmp_path / "new.db")
    assert not (tmp_path / "new.db").exists()


def test_a_backup_overwrites_a_file_only_when_told_to_and_never_a_database(tmp_path, path):
    db = tmp_path / "reibun.db"
    with pytest.raises(NotFoundError, match="There is no database"):
        back_up(db, path)
    with closing(Database(str(db))) as database:
        migrate(database)
    back_up(db, path)
    with pytest.raises(ConflictError, match="--replace"):
        back_up(db, path)
    back_up(db, path, replace=True)
    with pytest.raises(ConflictError, match="a service's database"):
        back_up(db, db, replace=True)
    assert set(tmp_path.iterdir()) == {db, path}
