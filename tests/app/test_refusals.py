"""Bad input, limits and documentation."""

import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from reibun import formats
from reibun.formats.bundles import zipped
from reibun_app.config import MEBIBYTE, Config, variable
from reibun_app.errors import StartupError
from reibun_app.logs import DiscreetFormatter
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    eventually,
    extract,
    operations,
    refusal,
    serving,
    stored_texts,
    upload,
)

DOCS = Path(__file__).parents[2] / "docs"
AWKWARD_JSON = [
    r'"a\u0000b"',
    r'"a\ud800b"',
    "1e999",
    "NaN",
    "9" * 30,
    "9" * 5000,
    "[" * 150 + "]" * 150,
    "[" * 197 + "]" * 197,
    "[" * 3000 + "]" * 3000,
]
BODIES = [
    ("PUT", f"{PROJECT}/corpora/calls", '{"utterances": [@, {"text": "a", "expected": [@]}]}'),
    ("POST", f"{PROJECT}/rollback", '{"revision": @}'),
    ("POST", f"{PROJECT}/inbox/dismiss", '{"ids": [@]}'),
    ("PUT", f"{PROJECT}/inbox/settings", '{"retention_days": @}'),
    ("POST", "/keys", '{"name": @, "rate": @}'),
    ("PUT", f"{PROJECT}/rejections", '{"city": [@]}'),
    ("POST", "/bootstrap", '{"utterances": ["a"], "seeds": {"city": [@]}}'),
    ("POST", "/bootstrap", '{"corpus": @, "method": "classic", "threshold": @}'),
    ("POST", "/evaluate", '{"folds": @}'),
    ("POST", "/extract", '{"text": @}'),
    ("POST", "/extract", '{"text": "a", "project": @}'),
    ("POST", "/extract", '{"text": "a", "min_revision": @}'),
    ("POST", "/extract", '{"text": "a", "timezone": @, "now": @}'),
    ("POST", "/extract", '{"nbest": [{"text": "a", "score": @}]}'),
    ("PUT", PROJECT, '{"deletion": @}'),
    ("POST", f"{PROJECT}/examples", '{"text": @}'),
    ("POST", f"{PROJECT}/examples", '{"text": "a", "intents": [@]}'),
    ("POST", f"{PROJECT}/examples", '{"text": "a", "metadata": {"m": @}}'),
    ("POST", f"{PROJECT}/examples", '{"text": "a", "spans": [{"start": 0, "end": @, "label": "x"}]}'),
    (
        "POST",
        f"{PROJECT}/examples",
        '{"text": "a", "spans": [{"start": 0, "end": 1, "label": "x", "value": @}]}',
    ),
    (
        "POST",
        f"{PROJECT}/examples",
        '{"text": "a", "spans": [{"start": 0, "end": 1, "label": "x", "group": @}]}',
    ),
    ("PUT", f"{PROJECT}/entities/city", "[@]"),
    ("PUT", f"{PROJECT}/entities", '{@: ["a"]}'),
    ("PUT", f"{PROJECT}/thesaurus", '{"a": [@]}'),
    ("PATCH", f"{PROJECT}/thesaurus", '{"add": [{"path": [@], "word": @}]}'),
]


def test_awkward_values_in_bodies_never_break_the_service(client):
    for value in AWKWARD_JSON:
        for method, path, template in BODIES:
            body = template.replace("@", value)
            responses = [client.request(method, path, content=body)]
            if path.endswith("examples"):
                responses.append(upload(client, body.encode()))
            if any(response.is_success for response in responses):
                responses += [client.get(f"{PROJECT}/{part}") for part in ("examples", "export")]
                assert extract(client, "a")["revision"] == client.get(PROJECT).json()["revision"]
            assert max(response.status_code for response in responses) < 500, body[:200]


def test_awkward_values_in_addresses_never_break_the_service(client):
    for value in ["%00", "a%00b", "%ED%A0%80", "%FF", "9" * 30, "x" * 3000, "-1"]:
        paths = [f"/projects/{value}", f"{PROJECT}/examples/{value}", f"{PROJECT}/entities/{value}"]
        paths += [
            f"{PROJECT}/examples?{name}={value}" for name in ("q", "intent", "label", "offset", "limit")
        ]
        responses = [client.get(path) for path in [*paths, f"{PROJECT}/export?format={value}"]]
        responses += [
            client.post(f"{PROJECT}/import?{name}={value}", files={"file": ("a.jsonl", b'{"text": "a"}')})
            for name in ("format", "encoding", "language")
        ]
        assert [response.url for response in responses if response.status_code >= 500] == []


def test_a_number_that_json_cannot_hold_is_refused_and_not_stored_as_null(client):
    refusal(client.post(f"{PROJECT}/examples", content='{"text": "a", "metadata": {"m": 1e999}}'), 422)
    assert stored_texts(client) == []


def test_mistakes_get_problem_documents_that_name_them(sqlite_url):
    with serving(sqlite_url) as client:
        assert "/docs" in refusal(client.get("/nowhere"), 404)
        assert "GET /extract" in refusal(client.get("/extract"), 405)
        assert "Invalid JSON" in refusal(client.post("/extract", content="{"), 422)
        assert "txet" in refusal(client.post("/extract", json={"txet": "a"}), 422)
        assert "limit: This may be at most 1,000." in refusal(
            client.get(f"{PROJECT}/examples?limit=5000"), 422
        )
        assert "200 levels" in refusal(client.post("/extract", content="[" * 3000), 422)
        assert "no body" in refusal(client.put(f"{PROJECT}/entities"), 422)
        assert "-F file=@" in refusal(client.post(f"{PROJECT}/import", content='{"text": "a"}'), 422)
        broken = {"content-type": "multipart/form-data; boundary=x"}
        refusal(client.post(f"{PROJECT}/import", content="nonsense", headers=broken), 400)


def test_bodies_and_uploads_have_limits_of_their_own(sqlite_url):
    def line(mebibytes):
        return b'{"text": "a"}' + b" " * int(mebibytes * MEBIBYTE)

    with serving(sqlite_url, max_body_mb=1, max_upload_mb=2) as client:
        assert "REIBUN_MAX_BODY_MB" in refusal(client.post("/extract", content=line(1.5)), 413)
        refusal(client.post(f"{PROJECT}/examples", content=iter([line(0.7)] * 2)), 413)
        assert "REIBUN_MAX_UPLOAD_MB" in refusal(upload(client, line(2.5)), 413)
        assert "Unpacked" in refusal(upload(client, zipped({"a.jsonl": line(2.5)}), name="a.zip"), 413)
        assert upload(client, line(1.5)).status_code == 200


def test_large_uploads_take_turns_beside_small_ones_and_only_so_many_wait(sqlite_url, monkeypatch):
    def held_if_large(data, **options):
        if len(data) > MEBIBYTE:
            reading.append(data)
            may_end.wait()
        return read(data, **options)

    def send_large(count):
        sent = pool.submit(upload, client, b'{"text": "a"}' + b" " * MEBIBYTE)
        eventually(lambda: reading and client.app.state.service.uploads._count == count)
        return sent

    read, reading, may_end = formats.read, [], threading.Event()
    monkeypatch.setattr(formats, "read", held_if_large)
    with serving(sqlite_url, max_body_mb=1, max_uploads=3) as client, ThreadPoolExecutor(3) as pool:
        try:
            large = [send_large(1), send_large(2)]
            assert upload(client, FLIGHTS).status_code == 200
            large.append(send_large(3))
            assert "REIBUN_MAX_UPLOADS" in refusal(upload(client, FLIGHTS), 429)
            refusal(client.put(f"{PROJECT}/corpora/calls", json={"utterances": ["a"]}), 429)
            assert len(reading) == 1
        finally:
            may_end.set()
        assert [each.result().status_code for each in large] == [200] * 3
        assert upload(client, FLIGHTS).status_code == 200


def test_an_upload_that_exhausts_memory_is_told_so(sqlite_url, monkeypatch):
    monkeypatch.setattr(formats, "read", lambda *_, **__: bytes(1 << 60))
    with serving(sqlite_url) as client:
        assert "too little memory" in refusal(upload(client, FLIGHTS), 413)


def test_a_failure_in_extraction_is_a_problem_document_with_the_requests_id(sqlite_url, monkeypatch):
    monkeypatch.setattr("reibun_app.service.lane_for", None)
    with serving(sqlite_url) as client:
        with pytest.raises(TypeError):
            extract(client, "a")
        lenient = TestClient(client.app, base_url="http://localhost", raise_server_exceptions=False)
        response = lenient.post("/extract", json={"text": "a"}, headers={"x-request-id": "call-7"})
    assert "Its log says where" in refusal(response, 500)
    assert response.headers["x-request-id"] == "call-7"


def test_a_large_faulty_body_is_refused_at_its_first_fault(sqlite_url):
    with serving(sqlite_url) as client:
        for method, path, body in [
            ("POST", "/extract", {"text": "a", "allowed_intents": [1] * 100_000}),
            ("PUT", f"{PROJECT}/entities", {"city": {"Oslo": [1] * 100_000}}),
            ("PUT", f"{PROJECT}/corpora/calls", {"utterances": [1] * 100_000}),
        ]:
            assert len(client.request(method, path, json=body).json()["errors"]) == 1


def test_a_request_may_bring_only_so_much(sqlite_url):
    patterns = {name: {"patterns": [f"{name}{number}" for number in range(60)]} for name in "xy"}
    with serving(sqlite_url) as client:
        for body, status, limit in [
            ({"text": "a", "allowed_intents": ["a"] * 250_000}, 413, "200,000 values"),
            ({"nbest": [{"text": "a" * 4000}] * 4}, 422, "15,000 characters"),
            ({"text": "a", "entities": patterns}, 422, "100 patterns"),
            ({"text": "a" * 5001}, 422, "text: This may have at most 5,000 characters. Shorten it"),
            ({"nbest": [{"text": "a"}] * 51}, 422, "nbest: This may have at most 50 items. Leave"),
        ]:
            assert limit in refusal(client.post("/extract", json=body), status)


def test_a_project_may_queue_only_so_many_jobs(sqlite_url):
    with serving(sqlite_url, max_jobs=2) as client:
        first, _ = (client.post("/check").raise_for_status().headers["location"] for _ in range(2))
        assert "REIBUN_MAX_JOBS" in refusal(client.post("/check"), 429)
        client.post(f"{first}/cancel")
        assert client.post("/check").status_code == 202


def test_a_logged_exception_does_not_quote_its_message():
    utterance = "my card is 4111"
    with pytest.raises(KeyError) as caught:
        {}[utterance]
    record = logging.makeLogRecord({"msg": "Failed.", "exc_info": (caught.type, caught.value, caught.tb)})
    logged = DiscreetFormatter().format(record)
    assert "KeyError" in logged
    assert utterance not in logged


def test_options_override_variables_and_faulty_ones_are_named(monkeypatch):
    monkeypatch.setenv("REIBUN_PORT", "9000")
    monkeypatch.setenv("REIBUN_WORKERS", "3")
    config = Config.load(port=None, workers=2)
    assert (config.port, config.workers) == (9000, 2)
    with pytest.raises(StartupError, match="workers"):
        Config.load(workers=0)


def test_every_setting_and_route_is_documented(sqlite_url):
    manual = (DOCS / "operations.md").read_text(encoding="utf-8")
    for setting in fields(Config):
        assert f"`{variable(setting.name)}`" in manual
        assert setting.metadata["help"] in manual
    manual = (DOCS / "http.md").read_text(encoding="utf-8")
    assert [pair for pair in operations(serving(sqlite_url)) if "`{} {}`".format(*pair) not in manual] == []


def test_the_examples_in_the_openapi_document_are_accepted(sqlite_url):
    with serving(sqlite_url, admin_key="sesame") as client:
        client.headers["authorization"] = "Bearer sesame"
        client.put("/projects/ja")
        upload(client, FLIGHTS)
        tried = 0
        for path, methods in client.get("/openapi.json").json()["paths"].items():
            for method, operation in methods.items():
                body = operation.get("requestBody", {}).get("content", {}).get("application/json")
                if body and "{id}" not in path:
                    for given in body["schema"]["examples"]:
                        address = path.format(project="default", type="city", name="calls")
                        client.request(method, address, content=json.dumps(given)).raise_for_status()
                        tried += 1
        assert tried >= 10
