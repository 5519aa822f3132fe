"""`reibun serve`, in real processes."""

import json
import re
import socket
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from reibun_app.errors import StartupError
from reibun_app.seeding import seed_demo
from reibun_app.storage.database import Database
from tests.app.harness import FLIGHTS, PROJECT, extract, intents_in, serving, stored_texts, upload, values_in
from tests.markup import example

MIGRATE_ON_CUE = """
import sys
from reibun_app.storage.database import Database
from reibun_app.storage.migrate import migrate
database = Database(sys.argv[1])
print(flush=True)
sys.stdin.read()
migrate(database)
"""


def test_the_demo_answers_its_own_suggestion_and_stays_out_of_the_users_database(launch, tmp_path):
    server = launch("--demo", REIBUN_DB="mine.db", REIBUN_ADMIN_KEY="sesame-seed")
    client = server.connect(headers={"authorization": "Bearer sesame-seed"})
    suggested = json.loads(re.search(r"curl \S+/extract .*-d '(.*)'", server.log)[1])
    assert ("senseform", "time_from") in values_in(extract(client, **suggested))
    assert intents_in(extract(client, "二時から三時間予約してください", project="ja")) == ["reserve"]
    assert client.get("/projects/ja/corpora/calls").json()["total"] > 100
    assert server.connect().get(PROJECT).status_code == 401

    extract(client, "confidential")
    client.post("/extract", json={"text": "confidential", "confidential": 1})
    client.get(f"{PROJECT}/examples?q=confidential")
    server.stop()
    assert not re.search("confidential|sesame-seed|Traceback", server.log)
    assert [path.name for path in tmp_path.glob("*.db")] == ["reibun-demo.db"]


def test_the_demo_refuses_a_database_with_other_data(flights, db_url):
    with closing(Database(db_url)) as database, pytest.raises(StartupError, match="won't touch"):
        seed_demo(database)
    assert len(stored_texts(flights)) == len(FLIGHTS)


def test_the_demo_keeps_what_its_user_changed(database, db_url):
    seed_demo(database)
    with serving(db_url) as client:
        upload(client, FLIGHTS, mode="replace")
        seed_demo(database)
        assert len(stored_texts(client)) == len(FLIGHTS)


def test_an_acknowledged_write_survives_a_kill_and_another_server_serves_it(db_url, launch):
    single = launch("--db", db_url, "--no-jobs")
    writer = single.connect()
    upload(writer, FLIGHTS).raise_for_status()
    revision = writer.post(f"{PROJECT}/examples", json=example("dim the light", "dim")).json()["revision"]
    expected = extract(writer, "please dim the light")
    single.process.kill()
    assert intents_in(expected) == ["dim"]
    with serving(db_url) as reader:
        assert extract(reader, "please dim the light", min_revision=revision) == expected


def test_processes_that_start_together_migrate_once(db_url):
    command = [sys.executable, "-c", MIGRATE_ON_CUE, db_url]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(3)]
    for process in processes:
        with process.stdout as ready:
            ready.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_an_address_beyond_loopback_needs_a_key(launch, tmp_path):
    assert "REIBUN_ADMIN_KEY" in launch("--host", "0.0.0.0", REIBUN_ADMIN_KEY=" ").failure()
    assert not list(tmp_path.glob("*.db"))


def test_a_port_that_is_taken_is_named(launch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}" in launch("--port", port).failure()


def test_a_folder_that_is_no_encoder_stops_the_start(launch, tmp_path):
    assert "tokenizer.json" in launch("--encoder", str(tmp_path)).failure()


def test_the_operators_encoder_reads_the_requests(sqlite_url, monkeypatch):
    def encode(texts):
        seen.extend(texts)
        return np.ones((len(texts), 4), np.float32)

    seen = []
    monkeypatch.setattr("reibun.extractor.encoder_for", {"mine": SimpleNamespace(encode=encode)}.get)
    with serving(sqlite_url, encoder="mine") as client:
        upload(client, FLIGHTS)
        extract(client, "fly to lima")
    assert "fly to lima" in seen
