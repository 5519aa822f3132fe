"""Records a database of today's format, with its tables filled: `python -m tests.operations.record`.

Record one at each release that has a migration, and never change one that was released.
"""

import json
import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from tests.app.harness import FLIGHTS, PROJECT, Server, ended, eventually, extract, jsonl, start_job, upload

RECORDS = Path(__file__).parent / "databases"

_CITIES = ("oslo", "rome", "paris", "lima")
_CALLS = [frame.format(city) for frame in ("fly to {} today", "a hotel in {} please") for city in _CITIES]
_READ = ("", "/examples", "/entities", "/thesaurus", "/revisions", "/revisions/2/changes", "/tests")
_READ += ("/corpora/calls", "/rejections", "/inbox", "/inbox/settings")


def fill(client):
    """Use everything that stores something. Returns the key, and the paths at which it all can be read."""
    key = client.post("/keys", json={"name": "editor", "scope": "admin"}).json()["key"]
    client.headers["Authorization"] = f"Bearer {key}"
    client.delete(f"/keys/{client.post('/keys', json={'name': 'phone', 'project': 'default'}).json()['id']}")
    client.put(PROJECT, json={"timezone": "Europe/Oslo", "threshold": 2.5})
    upload(client, FLIGHTS)
    client.put(f"{PROJECT}/entities/city", json={"New York": ["nyc"], "Kyoto": ["京都"]})
    client.put(f"{PROJECT}/thesaurus", json={"travel": {"air": ["flight", "ticket"]}})
    for intent in ("farewell", "greet"):
        example = {"text": "it's me 👋", "intents": [intent], "metadata": {"source": "call 7"}}
        client.post(f"{PROJECT}/examples", json=example)
    client.put(f"{PROJECT}/tests", files={"file": ("tests.jsonl", jsonl(FLIGHTS[:2]))})
    client.post(f"{PROJECT}/publish")
    client.post(f"{PROJECT}/examples", json={"text": "not live yet", "intents": ["draft"]})
    client.put(f"{PROJECT}/corpora/calls", json={"utterances": _CALLS})
    client.put(f"{PROJECT}/rejections", json={"city": ["today"]})
    client.put(f"{PROJECT}/inbox/settings", json={"enabled": True})
    extract(client, "zxq vbn")
    eventually(lambda: client.get(f"{PROJECT}/inbox").json()["total"])
    client.put("/projects/ja", json={"language": "ja"})
    client.post("/projects/ja/examples", json={"text": "会議室を予約してください", "intents": ["reserve"]})
    client.put("/projects/gone")
    client.delete("/projects/gone")
    job = start_job(client, corpus="calls", seeds={"city": _CITIES[:2]})
    assert ended(client, job)["status"] == "done"
    paths = ["/projects", "/keys", "/projects/ja/examples", *(PROJECT + ending for ending in _READ)]
    return key, paths + [job + ending for ending in ("", "/candidates", "/patterns", "/labelled")]


def main():
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        server = Server(folder, (), {})
        stack.callback(server.stop)
        client = server.connect(event_hooks={"response": [lambda response: response.raise_for_status()]})
        key, paths = fill(client)
        responses = {path: client.get(path).json() for path in paths}
        connection = stack.enter_context(closing(sqlite3.connect(folder / "reibun.db")))
        (version,) = connection.execute("SELECT version_num FROM reibun_version").fetchone()
        lines = [line.rstrip() for statement in connection.iterdump() for line in statement.split("\n")]
    RECORDS.mkdir(exist_ok=True)
    (RECORDS / f"{version}.sql").write_text("\n".join(lines) + "\n", encoding="utf-8")
    seen = json.dumps({"key": key, "responses": responses}, ensure_ascii=False, indent=1)
    (RECORDS / f"{version}.json").write_text(seen + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
