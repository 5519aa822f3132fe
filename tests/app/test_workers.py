"""Jobs in real processes that share them, and that die."""

import json
import os
import signal
from pathlib import Path

import pytest
import sqlalchemy as sa

from reibun.bootstrap import bootstrap
from reibun_app.storage import schema
from tests.app.harness import PROJECT, WORKER, downloads, eventually, start_job
from tests.app.test_jobs import SEEDS, TEXTS

CORPUS = [
    f"{text} {filler}" for filler in ("", "please", "okay", "um", "thanks", "i think") for text in TEXTS
]


@pytest.fixture(scope="module")
def undisturbed():
    run = bootstrap(CORPUS, SEEDS)
    assert run.state.round > 2
    return {
        "candidates.jsonl": [each.model_dump(mode="json") for each in run.report.candidates],
        "patterns.jsonl": [each.model_dump(mode="json") for each in run.report.patterns],
        "labelled.jsonl": list(run.labelled()),
    }


def results(client, job):
    files = downloads(client, job)
    return {
        name: list(map(json.loads, text.splitlines())) for name, text in files.items() if ".jsonl" in name
    }


def under_way(client, interrupt, database):
    """Start a job, and interrupt it after its first step while its next write is kept waiting."""
    job = start_job(client, utterances=CORPUS, seeds=SEEDS)
    query = schema.jobs.select().where(schema.jobs.c.id == job.rpartition("/")[2]).with_for_update()

    def has_interrupted():
        with database.writing() as connection:
            row = connection.execute(query).one()
            if row.progress != "{}":
                assert row.status == "running"
                interrupt()
                return True
        return False

    eventually(has_interrupted)
    return job


def rows(database, query):
    with database.reading() as connection:
        return connection.execute(query).all()


def has_ended(process_id):
    """An orphan stays in the table of processes until something reaps it."""
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2].startswith("Z")
    except (FileNotFoundError, ProcessLookupError):
        return True


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
def test_a_killed_workers_job_is_finished_after_a_restart(client, database, db_url, launch, undisturbed):
    def kill_and_start_another():
        first.process.kill()
        others.append(launch("--db", db_url, command=WORKER))

    first, others = launch("--db", db_url, command=WORKER, REIBUN_WORKER_SILENCE="1"), []
    job = under_way(client, kill_and_start_another, database)
    assert results(client, job) == undisturbed
    assert "Taking over" in others[0].log
    assert rows(database, schema.job_parts.select().where(~schema.job_parts.c.is_result)) == []
    assert rows(database, schema.corpus_parts.select()) == []


@pytest.mark.parametrize("db_url", ["postgres"], indirect=True)
def test_two_workers_share_a_job_and_either_can_finish_it_alone(
    client, database, db_url, launch, undisturbed
):
    workers = [launch("--db", db_url, command=WORKER, REIBUN_WORKER_SILENCE="3") for _ in range(2)]
    for worker in workers:
        worker.job_processes()
    shards = sa.select(schema.job_parts.c.name).where(schema.job_parts.c.name.like("%in 2 shards"))

    cancelled = under_way(client, lambda: None, database)
    eventually(lambda: rows(database, shards))
    assert client.post(f"{cancelled}/cancel").json()["status"] == "cancelled"

    client.put(f"{PROJECT}/corpora/calls", json={"utterances": CORPUS})
    shared = start_job(client, corpus="calls", seeds=SEEDS)
    client.put(f"{PROJECT}/corpora/calls", json={"utterances": ["replaced meanwhile"]})
    assert results(client, shared) == undisturbed
    assert results(client, under_way(client, workers[0].process.kill, database)) == undisturbed

    assert client.get(cancelled).json()["status"] == "cancelled"
    assert cancelled.rpartition("/")[2] not in {
        row.job_id for row in rows(database, schema.job_parts.select())
    }
    assert "Traceback" not in workers[0].log + workers[1].log


@pytest.mark.parametrize("db_url", ["sqlite"], indirect=True)
@pytest.mark.skipif(not Path("/proc/self").exists(), reason="It looks at processes through /proc.")
def test_a_server_replaces_its_job_process_and_takes_it_along_when_killed(
    database, db_url, launch, undisturbed
):
    server = launch("--db", db_url)
    client = server.connect()
    job = under_way(client, lambda: os.kill(server.job_processes()[0], signal.SIGKILL), database)
    assert results(client, job) == undisturbed
    replacement = server.job_processes(2)[1]
    assert replacement != server.process.pid
    server.process.kill()
    eventually(lambda: has_ended(replacement))
