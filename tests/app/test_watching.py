"""Metrics, logs, draining, and what a request may cost the others."""

import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sqlalchemy as sa
from prometheus_client.parser import text_string_to_metric_families

from reibun.engine import Engine
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    eventually,
    extract,
    intents_in,
    many_examples,
    refusal,
    serving,
    upload,
)
from tests.markup import example

LONG = "please play bala for me and then " * 30


def samples(client):
    families = text_string_to_metric_families(client.get("/metrics").raise_for_status().text)
    return {
        (sample.name, *(value for _, value in sorted(sample.labels.items()))): sample.value
        for family in families
        for sample in family.samples
    }


def test_workers_count_together_log_json_and_drain(launch):
    server = launch("--workers", "2", "--no-jobs")
    client = server.connect(headers={"connection": "close"})
    revision = upload(client, FLIGHTS).json()["revision"]
    for text in ["fly to paris", ""] * 10:
        extract(client, text, min_revision=revision)
    client.post("/check")
    refused = client.get("/projects/confidential?q=confidential", headers={"x-request-id": "call-7"})
    assert refused.headers["x-request-id"] == "call-7"
    found = eventually(lambda: (seen := samples(client))["reibun_revision_lag",] == 0 and seen)
    assert found["reibun_request_seconds_count", "POST /extract", "200"] == 20
    assert found["reibun_utterances_total", "declined", "default"] == 10
    assert found["reibun_jobs", "check", "queued"] == found["reibun_database_up",] == 1

    body = b'{"text": "fly to rome"}'
    head = b"POST /extract HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
    with socket.create_connection(("127.0.0.1", client.base_url.port)) as unfinished:
        unfinished.sendall(head % len(body))
        assert b"100 Continue" in unfinished.recv(100)
        server.process.terminate()
        time.sleep(1.5)  # The supervisor passes the signal on at its next look.
        unfinished.sendall(body)
        assert b"book_flight" in unfinished.makefile("rb").read()
    assert server.process.wait() == 0

    lines = [json.loads(line) for line in server.log.splitlines() if line.startswith("{")]
    assert {line["route"]: line["status"] for line in lines if "route" in line} == {
        "POST /projects/{project}/import": 200,
        "POST /check": 202,
        "GET /projects/{project}": 404,
    }
    assert "call-7" in [line.get("request_id") for line in lines]
    assert "confidential" not in server.log + str(found)


def test_without_its_database_a_replica_answers_and_then_recovers(sqlite_url):
    def refuse(*_):
        raise sa.exc.OperationalError(None, None, OSError("gone"))

    with serving(sqlite_url) as client:
        upload(client, FLIGHTS)
        sa.event.listen(sa.Engine, "before_cursor_execute", refuse)
        try:
            eventually(lambda: samples(client)["reibun_database_up",] == 0)
            assert intents_in(extract(client, "fly to rome")) == ["book_flight"]
            assert "gone" in refusal(client.post(f"{PROJECT}/examples", json={"text": "a"}), 503)
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", refuse)
        eventually(lambda: samples(client)["reibun_database_up",] == 1)
        client.post(f"{PROJECT}/examples", json={"text": "a"}).raise_for_status()


def test_an_extraction_causes_no_sql(sqlite_url):
    def record(*_):
        threads.add(threading.current_thread().name)

    threads = set()
    with serving(sqlite_url) as client:
        upload(client, FLIGHTS)
        client.put(f"{PROJECT}/inbox/settings", json={"enabled": True, "unsure_below": 1})
        client.headers["authorization"] = (
            "Bearer " + client.post("/keys", json={"name": "a", "scope": "admin"}).json()["key"]
        )
        sa.event.listen(sa.Engine, "before_cursor_execute", record)
        try:
            for text in ("fly to lima", LONG):
                extract(client, text)
            eventually(lambda: "reibun-fill_inboxes" in threads)
        finally:
            sa.event.remove(sa.Engine, "before_cursor_execute", record)
    assert threads <= {"reibun-watch", "reibun-cache", "reibun-fill_inboxes"}


def test_a_slow_request_holds_up_neither_quick_ones_nor_writes(sqlite_url, monkeypatch):
    def held_if_long(engine, request):
        if request.text == LONG:
            has_begun.set()
            may_end.wait()
        return answer(engine, request)

    answer, has_begun, may_end = Engine.answer, threading.Event(), threading.Event()
    monkeypatch.setattr(Engine, "answer", held_if_long)
    with serving(sqlite_url, max_waiting=1) as client, ThreadPoolExecutor(1) as pool:
        upload(client, many_examples())
        slow = pool.submit(extract, client, LONG, explain=True)
        try:
            has_begun.wait()
            client.post(f"{PROJECT}/examples", json=example("dim it", "dim")).raise_for_status()
            assert intents_in(extract(client, "dim it", explain=True)) == ["dim"]
            assert "slow requests" in refusal(client.post("/extract", json={"text": LONG}), 429)
        finally:
            may_end.set()
        assert slow.result()["revision"] == 1


@pytest.mark.parametrize("content", [FLIGHTS, many_examples()], ids=["small", "large"])
def test_the_copy_for_slow_requests_answers_as_the_original(sqlite_url, monkeypatch, content):
    with serving(sqlite_url, rebuild_after=3600) as client:
        upload(client, content)
        for text in ("dim the [light](device)", "and then dim the [lamp](device)"):
            client.post(f"{PROJECT}/examples", json=example(text, "dim"))
            from_copy = extract(client, LONG + "dim the lamp")
            with monkeypatch.context() as patch:
                patch.setattr("reibun_app.service.is_slow", lambda *_: False)
                assert extract(client, LONG + "dim the lamp") == from_copy
