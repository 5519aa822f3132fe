"""Real servers, while they are killed, their disk fills up, or their database goes away."""

import itertools
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from benchmarks.crashes import crash
from reibun_app.errors import UnavailableError
from reibun_app.storage.backup import back_up
from reibun_app.storage.database import Database
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    ended,
    eventually,
    extract,
    intents_in,
    refusal,
    serving,
    start_job,
    stored_texts,
    upload,
)
from tests.operations.postgres import own_postgres

BULKY = [{"text": f"order {number}", "metadata": {"note": os.urandom(1000).hex()}} for number in range(800)]
"""Large enough that the server spools it to a file, and doesn't compress."""


def fill(disk, leaving=0):
    filler = disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(disk).free - leaving))
    return filler


def add(client, text):
    return client.post(f"{PROJECT}/examples", json={"text": text, "intents": ["note"]})


def test_a_killed_server_has_lost_no_write_and_applied_none_by_half(db_url):
    counts = crash(db_url, rounds=2)
    assert min(count["acknowledged"] for count in counts.values()) >= 4


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_full_disk_refuses_writes_and_loses_nothing(kind, small_disk, request):
    with ExitStack() as stack:
        db = str(small_disk / "reibun.db")
        if kind == "postgres":
            request.getfixturevalue("postgres_programs")
            db = stack.enter_context(own_postgres(small_disk)).url
        client = stack.enter_context(serving(db))
        upload(client, FLIGHTS).raise_for_status()
        before = stored_texts(client)
        filler = fill(small_disk, leaving=200_000)
        detail = refusal(upload(client, BULKY, mode="replace"), 503)
        assert "disk is full" in detail or "No space left" in detail
        assert intents_in(extract(client, "fly to oslo")) == ["book_flight"]
        assert stored_texts(client) == before
        filler.unlink()
        assert upload(client, BULKY).json()["changes"]["examples"]["added"] == len(BULKY)
        assert stored_texts(client)[: len(before)] == before


def test_a_full_temporary_folder_refuses_an_upload_and_says_why(small_disk, sqlite_url, monkeypatch):
    fill(small_disk, leaving=200_000)
    monkeypatch.setattr("tempfile.tempdir", str(small_disk))
    with serving(sqlite_url) as client:
        assert "No space left" in refusal(upload(client, BULKY), 503)
        assert stored_texts(client) == []


def test_a_backup_that_fills_the_disk_leaves_the_last_one(flights, db_url, small_disk):
    path = small_disk / "reibun.backup"
    with closing(Database(db_url)) as database:
        back_up(database, path)
        last, filler = path.read_bytes(), fill(small_disk, leaving=100_000)
        with pytest.raises(UnavailableError, match="disk is full"):
            back_up(database, path, replace=True)
    assert path.read_bytes() == last
    assert set(small_disk.iterdir()) == {path, filler}


def test_no_extraction_fails_while_postgres_restarts(postgres_programs, launch):
    stopping, answers, writes = threading.Event(), [], {}

    def read(client):
        while not stopping.wait(0.01):
            answers.append(intents_in(extract(client, "fly to oslo")))

    def write(client):
        for number in itertools.count():
            writes[f"note {number}"] = add(client, f"note {number}").status_code
            if stopping.wait(0.1):
                return

    def await_write(status):
        seen = len(writes)
        eventually(lambda: status in list(writes.values())[seen:] or any(one.done() for one in running))

    with own_postgres() as postgres, ThreadPoolExecutor(3) as threads:
        server = launch("--db", postgres.url)
        key = server.connect().post("/keys", json={"name": "all", "scope": "admin"}).json()["key"]
        client = server.connect(headers={"Authorization": f"Bearer {key}"})
        upload(client, FLIGHTS).raise_for_status()
        running = [threads.submit(work, client) for work in (read, read, write)]
        try:
            job = start_job(client, "evaluate", folds=2)
            server.job_processes()
            for mode in ("fast", "immediate"):
                await_write(201)
                postgres.stop(mode)
                seen = len(answers)
                eventually(lambda seen=seen: len(answers) > seen + 20 or any(one.done() for one in running))
                await_write(503)
                postgres.start()
            await_write(201)
        finally:
            stopping.set()
        for one in running:
            one.result()
        assert answers == [["book_flight"]] * len(answers)
        assert set(writes.values()) == {201, 503}
        acknowledged = {text for text, status in writes.items() if status == 201}
        assert acknowledged <= set(stored_texts(client, limit=1000))
        assert ended(client, job)["status"] == "done"
        print(f"{len(answers)} answers, {len(acknowledged)} writes of {len(writes)} acknowledged.")
        server.stop()
