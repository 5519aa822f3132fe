"""Keys, their scopes, and the service without any."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from reibun_app.cli import app
from tests.app.harness import FLIGHTS, PROJECT, eventually, operations, refusal, serving, start_job, upload

PROBES = {"/healthz", "/readyz"}
EXTRACTION = {"/extract", "/extract/batch", "/model/parse", "/projects/{project}/model/parse"}


def bearer(key):
    return {"authorization": f"Bearer {key}"}


def new_key(client, **fields):
    return client.post("/keys", json={"name": "someone", **fields}).raise_for_status().json()


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    """A service with a key, and two projects with a job each."""
    with serving(str(tmp_path_factory.mktemp("access") / "reibun.db"), admin_key="sesame") as client:
        client.headers.update(bearer("sesame"))
        client.put("/projects/shop")
        upload(client, FLIGHTS)
        client.jobs = {name: start_job(client, "check", project=name) for name in ("default", "shop")}
        yield client


def statuses(client, headers):
    """Of every operation in the OpenAPI document, called for the default project."""
    names = {"project": "default", "id": client.jobs["default"].rpartition("/")[2]}
    bodies = {
        "/extract": {"text": "a"},
        "/extract/batch": {"items": [{"text": "a"}]},
        "/bootstrap": {"utterances": ["a"], "seeds": {"x": ["a"]}},
    }
    return {
        (method, path): client.request(
            method,
            re.sub(r"{(\w+)}", lambda found: names.get(found[1], "1"), path),
            params={"project": "default"},
            json=bodies.get(path),
            headers=headers,
        ).status_code
        for method, path in operations(client)
    }


def paths_without(status, found):
    return {path for (_, path), given in found.items() if given != status}


@pytest.mark.parametrize("header", ["", "Bearer ", "Bearer wrong", "Basic sesame"])
def test_with_a_key_every_route_but_the_probes_needs_it(locked, header):
    headers = {"authorization": header}
    assert paths_without(401, statuses(locked, headers)) == PROBES
    assert {locked.get(path, headers=headers).status_code for path in ("/docs", "/openapi.json")} == {401}
    assert locked.get("/studio/nothing", headers=headers).status_code == 404


def test_an_extract_key_opens_extraction_and_shows_no_examples(locked):
    headers = bearer(new_key(locked)["key"])
    assert paths_without(403, statuses(locked, headers)) == PROBES | EXTRACTION | {"/whoami", "/metrics"}
    assert locked.post("/extract", json={"text": "fly"}, headers=headers | {"host": "nlu.example"}).is_success
    for field in ("explain", "draft"):
        item = {"text": "fly", field: True}
        assert field in refusal(locked.post("/extract", json=item, headers=headers), 403)
        refusal(locked.post("/extract/batch", json={"items": [{"text": "a"}, item]}, headers=headers), 403)
    refusal(
        locked.post("/extract/batch", json={"draft": True, "items": [{"text": "a"}]}, headers=headers), 403
    )


def test_a_projects_key_opens_nothing_of_another(locked):
    headers = bearer(new_key(locked, name="anna", scope="admin", project="shop")["key"])
    assert paths_without(403, statuses(locked, headers)) == PROBES | {"/whoami", "/projects"}
    mixed = {"project": "shop", "items": [{"text": "a"}, {"text": "a", "project": "default"}]}
    refusal(locked.post("/extract/batch", json=mixed, headers=headers), 403)

    assert locked.get("/whoami", headers=headers).json() == {
        "keys": True,
        "name": "anna",
        "scope": "admin",
        "project": "shop",
    }
    assert [each["name"] for each in locked.get("/projects", headers=headers).json()["items"]] == ["shop"]
    assert [job["project"] for job in locked.get("/check", headers=headers).json()["items"]] == ["shop"]
    assert locked.get(locked.jobs["shop"], headers=headers).is_success
    locked.post("/projects/shop/examples", json={"text": "hi"}, headers=headers).raise_for_status()
    assert locked.get("/projects/shop/revisions").json()["items"][0]["author"] == "anna"


def test_a_key_ends_with_its_project(locked):
    locked.put("/projects/brief")
    headers = bearer(new_key(locked, project="brief")["key"])
    locked.delete("/projects/brief")
    locked.put("/projects/brief")
    refusal(locked.get("/whoami", headers=headers), 401)


def test_a_caller_past_its_rate_is_told_when_to_come_back_and_others_go_on(locked):
    headers = bearer(new_key(locked, rate=0.01)["key"])
    batch = {"items": [{"text": "a"}] * 3}
    assert locked.post("/extract/batch", json=batch, headers=headers).is_success
    refused = locked.post("/extract", json={"text": "a"}, headers=headers)
    assert "0.01 requests a second" in refusal(refused, 429)
    assert 200 < int(refused.headers["retry-after"]) <= 300
    assert locked.post("/extract", json={"text": "a"}).is_success


def test_keys_reach_every_replica_and_the_last_one_cannot_be_lost(client, db_url):
    assert client.get("/whoami").json()["keys"] is False
    assert "admin" in refusal(client.post("/keys", json={"name": "would lock us out"}), 409)
    master = new_key(client, scope="admin")
    refusal(client.get(PROJECT), 401)
    client.headers.update(bearer(master["key"]))
    with serving(db_url) as other:
        second = new_key(client)
        eventually(lambda: other.get("/whoami", headers=bearer(second["key"])).is_success)
        assert "key" not in client.get("/keys").json()["items"][1]
        assert client.delete(f"/keys/{second['id']}").status_code == 204
        eventually(lambda: other.get("/whoami", headers=bearer(second["key"])).status_code == 401)
    refusal(client.delete(f"/keys/{master['id']}"), 409)


def test_the_command_line_manages_keys_and_stores_no_secret(sqlite_url):
    def keys(*arguments):
        result = CliRunner().invoke(app, ["keys", *arguments, "--db", sqlite_url], catch_exceptions=False)
        return result.stdout

    secret = keys("create", "phone line", "--project", "default").strip()
    assert not any(secret[-32:].encode() in path.read_bytes() for path in Path(sqlite_url).parent.iterdir())
    with serving(sqlite_url) as client:
        assert client.get("/whoami", headers=bearer(secret)).json()["name"] == "phone line"
        keys("revoke", keys("list").splitlines()[1].split()[0])
        eventually(lambda: client.get("/whoami", headers=bearer(secret)).status_code == 401)
        # Revoking the last key must not open the service.
        refusal(client.get(PROJECT), 401)


def test_without_a_key_web_pages_are_kept_out(sqlite_url):
    foreign = [
        {"host": host} for host in ("evil.example", "localhost.evil.example", "127.0.0.1.example", "[")
    ]
    foreign += [{"origin": origin} for origin in ("https://evil.example", "null", "http://localhost:3000")]
    own = [{"host": "[::1]:8000"}, {"host": "127.0.0.1:8000", "origin": "http://127.0.0.1:8000"}]
    with serving(sqlite_url) as client:
        for headers in foreign:
            refusal(client.get(PROJECT, headers=headers), 403)
        assert all(client.get(PROJECT, headers=headers).is_success for headers in own)
