"""A revision gives the same answers wherever and whenever it is served."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from reibun.extractor import Extractor
from reibun_app.serving.bases import Base
from reibun_app.storage import projects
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

PROBES = ["fly to nyc", "please play bala for me", "switch the light on", "dim the lamp", "fly me to zorp"]
NEW = [example("switch on the [light](device)", "lights"), example("dim the [light](device)", "dim")]


def answers(client, **fields):
    return [extract(client, text, **fields) for text in PROBES]


def head(client):
    with client.app.state.service.database.reading() as connection:
        return projects.head_of(connection, "default")


def edit_everything(first, second):
    """Writes of every kind, through two replicas in turn. Returns the last revision."""
    doomed = first.get(f"{PROJECT}/examples").json()["items"][0]["id"]
    responses = [
        first.post(f"{PROJECT}/examples", json=NEW[0]),
        second.put(f"{PROJECT}/entities/destination", json={"Oslo": [], "Zorp": []}),
        first.put(f"{PROJECT}/thesaurus", json={"device": ["light", "lamp"]}),
        second.delete(f"{PROJECT}/examples/{doomed}"),
        first.patch(
            f"{PROJECT}/entities/destination", json={"values": {"New York": ["nyc"]}, "remove": ["Zorp"]}
        ),
        first.post(f"{PROJECT}/examples", json=NEW[1]),
    ]
    return [response.raise_for_status().json()["revision"] for response in responses][-1]


def test_edits_answer_alike_in_each_replica_and_after_a_restart(db_url):
    with serving(db_url, rebuild_after=3600) as first, serving(db_url, rebuild_after=3600) as second:
        imported = upload(first, many_examples()).json()["revision"]
        # Until then the second would take the project for a small one, and make its write a new base.
        extract(second, "a", min_revision=imported)
        revision = edit_everything(first, second)
        assert head(first).base == imported
        before = answers(first)
        assert before[0]["spans"][0]["value"] == "New York"
        assert answers(second, min_revision=revision) == before
    with serving(db_url, rebuild_after=3600) as restarted:
        assert answers(restarted) == before


def test_a_background_rebuild_is_a_revision_that_depends_on_content_alone(db_url):
    with serving(db_url, rebuild_after=0) as first, serving(db_url, rebuild_after=0) as second:
        upload(first, many_examples())
        written = first.post(f"{PROJECT}/examples", json=NEW[0]).json()["revision"]
        eventually(lambda: extract(second, "a")["revision"] > written)
        assert (head(first).base, head(first).revision) == (written, written + 1)
        content = [*many_examples(), NEW[0]]
        random.Random(0).shuffle(content)
        fresh = Extractor(content)
        expected = [fresh.extract(text).to_dict() | {"revision": written + 1} for text in PROBES]
        assert answers(second) == answers(first, min_revision=written + 1) == expected


def test_an_answer_belongs_to_the_revision_that_it_names(sqlite_url):
    with serving(sqlite_url, rebuild_after=3600) as client, ThreadPoolExecutor(1) as pool:
        upload(client, many_examples())

        def relabel(number):
            return client.post(f"{PROJECT}/examples", json=example("flip it", f"at_{number}"))

        relabel(2)
        writing = pool.submit(lambda: [relabel(number) for number in range(3, 30)])
        while not writing.done():
            result = extract(client, "flip it", explain=True)
            assert intents_in(result) == [f"at_{result['revision']}"]
        assert writing.result()[-1].json()["revision"] == 29


def test_a_replica_notices_new_and_deleted_projects_unasked(db_url):
    def status():
        return second.post("/extract", json={"text": "hi", "project": "shop"}).status_code

    with serving(db_url) as first, serving(db_url) as second:
        first.put("/projects/shop")
        eventually(lambda: status() == 200)
        first.delete("/projects/shop")
        eventually(lambda: status() == 404)


@pytest.mark.parametrize("db_url", ["postgres"], indirect=True)
def test_lost_connections_are_replaced(flights, db_url):
    with psycopg.connect(db_url, autocommit=True) as connection:
        ended = connection.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity "
            "WHERE application_name = current_setting('application_name') AND pid <> pg_backend_pid()"
        )
        assert ended.rowcount > 0
    flights.post(f"{PROJECT}/examples", json=NEW[0]).raise_for_status()
    assert intents_in(extract(flights, NEW[0]["text"])) == ["lights"]


def test_a_request_after_a_restart_waits_for_its_own_project_only(sqlite_url, monkeypatch):
    def first_extractor(base):
        assert base._name != "a" or go_on.wait(600)
        return load(base)

    with serving(sqlite_url) as client:
        for name in "abc":
            client.put(f"/projects/{name}")
            upload(client, FLIGHTS, project=f"/projects/{name}")
    go_on, load = threading.Event(), Base.first_extractor
    monkeypatch.setattr(Base, "first_extractor", first_extractor)
    with serving(sqlite_url) as client:
        try:
            assert intents_in(extract(client, "fly to lima", project="c")) == ["book_flight"]
            assert "aren't loaded yet: 3." in refusal(client.get("/readyz"), 503)
        finally:
            go_on.set()
        eventually(lambda: client.get("/readyz").is_success)
