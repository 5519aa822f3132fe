"""Ways to run the service, in this process or in another, and data to give it."""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
from fastapi.testclient import TestClient

from reibun_app.api.app import create_app
from reibun_app.config import Config
from tests.markup import corpus, example

SERVE, WORKER = ("serve", "--port", "0"), ("worker",)
PROJECT = "/projects/default"
FLIGHTS = corpus(
    book_flight=[
        "fly to [paris](destination:city)",
        "i want to fly to [rome](destination:city)",
        "book a flight to [new york](destination:city)",
        "a ticket to [berlin](destination:city) please",
    ],
    weather=[
        "what is the weather in [paris](city)",
        "will it rain in [oslo](city)",
        "is it cold in [madrid](city)",
    ],
)

# Long enough to compile the kernels on a slow machine.
_PATIENCE = 600


def serving(db_url, **settings):
    return TestClient(create_app(Config(db=db_url, **settings)), base_url="http://localhost")


def operations(client):
    paths = client.app.openapi()["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def many_examples():
    """Enough that a project is no longer small, and so takes edits on top of its base."""
    names = ["".join(parts) for parts in itertools.product("bdgklmnprstv", "aeiou", "lmnrs")]
    frames = {"fly to [{}](destination)": "book_flight", "play [{}](artist) for me": "play"}
    return [example(frame.format(name), intent) for frame, intent in frames.items() for name in names]


def jsonl(examples):
    return "".join(json.dumps(one) + "\n" for one in examples).encode()


def upload(client, content, *, name="examples.jsonl", project=PROJECT, **params):
    data = content if isinstance(content, bytes) else jsonl(content)
    return client.post(f"{project}/import", files={"file": (name, data)}, params=params)


def extract(client, text, **fields):
    return client.post("/extract", json={"text": text, **fields}).raise_for_status().json()


def intents_in(result):
    return [intent["name"] for intent in result["intents"]]


def values_in(result):
    return [(feature["label"], feature["value"]) for feature in result["features"]]


def stored_texts(client, project=PROJECT, **params):
    return [item["text"] for item in client.get(f"{project}/examples", params=params).json()["items"]]


def refusal(response, status):
    """The detail of a problem document."""
    assert response.status_code == status, response.text
    assert response.headers["content-type"] == "application/problem+json"
    problem = response.json()
    assert problem["status"] == status
    assert problem["title"]
    return problem["detail"]


def eventually(look):
    deadline = time.monotonic() + _PATIENCE
    while not (found := look()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def start_job(client, kind="bootstrap", **fields):
    """The path of the new job."""
    response = client.post(f"/{kind}", json=fields)
    assert response.status_code == 202, response.text
    return response.headers["location"]


def ended(client, job):
    def look():
        found = client.get(job).raise_for_status().json()
        return found["finished_at"] and found

    return eventually(look)


def downloads(client, job):
    found = ended(client, job)
    assert found["status"] == "done", found
    return {
        name: client.get(path).raise_for_status().text for name, path in found["links"].items() if "." in name
    }


class Server:
    """`reibun serve` on a free port, or another command that runs until it is stopped."""

    def __init__(self, folder, arguments, environment, command=SERVE):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("REIBUN_")}
        command = [sys.executable, "-c", "from reibun_app.cli import main; main()", *command]
        with tempfile.NamedTemporaryFile(dir=folder, suffix=".log", delete=False) as log:
            self._log = Path(log.name)
            self.process = subprocess.Popen(
                [*command, *arguments], cwd=folder, env=inherited | environment, stdout=log, stderr=log
            )
        self._clients = []

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    def connect(self, **options):
        """A client, once the server says that it is listening."""
        port = eventually(self._port)
        self._clients.append(
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=_PATIENCE, trust_env=False, **options)
        )
        return self._clients[-1]

    def job_processes(self, count=1):
        """The ids of the processes that have said that they run jobs, once there are so many."""

        def announced():
            assert self.process.poll() is None, self.log
            found = [int(number) for number in re.findall(r"Worker \w+, process (\d+)", self.log)]
            return found if len(found) >= count else None

        return eventually(announced)

    def failure(self):
        assert self.process.wait(_PATIENCE) != 0
        assert "Traceback" not in self.log
        return self.log

    def stop(self):
        for client in self._clients:
            client.close()
        self.process.terminate()
        self.process.wait(_PATIENCE)

    def _port(self):
        assert self.process.poll() is None, self.log
        found = re.search(r"listening on http://\S+:(\d+)", self.log)
        return found and found[1]
