"""History, rollback, two editors, publishing and erasure."""

from pathlib import Path

import pytest

from reibun.dataset import Dataset
from reibun.examples import as_example
from reibun_app.client import Client, ResponseError
from reibun_app.storage import examples, jobs, schema
from reibun_app.storage.provenance import marked
from reibun_app.sync import transfer
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    eventually,
    extract,
    intents_in,
    jsonl,
    many_examples,
    refusal,
    serving,
    start_job,
    stored_texts,
    upload,
)
from tests.markup import example

PARIS = "fly to [paris](destination:city)"
SECRET = "my code is zanzibar"


def save(client, markup, intent, **params):
    return client.post(f"{PROJECT}/examples", json=example(markup, intent), params=params)


def revision_of(response):
    return response.raise_for_status().json()["revision"]


def content(client):
    own = [client.get(f"{PROJECT}/{part}").json() for part in ("entities", "thesaurus")]
    return sorted(stored_texts(client)), own, client.get(PROJECT).json()["language"]


def put_tests(client, tests):
    return client.put(f"{PROJECT}/tests", files={"file": ("tests.jsonl", jsonl(tests))})


def holds(client, word):
    """Whether any table, or on SQLite any byte of a file, has a word."""
    database = client.app.state.service.database
    if database.is_sqlite:
        return any(
            word.encode() in path.read_bytes() for path in Path(str(database)).parent.glob("reibun.db*")
        )
    with database.reading() as connection:
        return any(
            word in str(connection.execute(each.select()).all()) for each in schema.metadata.sorted_tables
        )


def test_the_history_shows_a_bad_upload_and_one_call_undoes_it(flights):
    flights.put(f"{PROJECT}/entities/city", json={"Oslo": ["christiania"]})
    good = revision_of(flights.put(f"{PROJECT}/thesaurus", json={"b": ["z", "y"], "a": ["x"]}))
    before, answer = content(flights), extract(flights, "fly to christiania")
    bad = revision_of(upload(flights, [example(PARIS, "wrong"), example("new", "new")], mode="replace"))
    flights.put(PROJECT, json={"language": "de"})
    flights.patch(f"{PROJECT}/entities/city", json={"values": {"Oslo": [], "Rome": []}})
    last = revision_of(flights.delete(f"{PROJECT}/thesaurus"))

    listed = flights.get(f"{PROJECT}/revisions", params={"offset": last - bad, "limit": 1}).json()
    assert (listed["total"], listed["items"][0]["action"]) == (last, "import")
    assert listed["items"][0]["changes"] == {"examples": {"added": 1, "changed": 1, "removed": 6}}
    changes = flights.get(f"{PROJECT}/revisions/{bad}/changes").json()["items"]
    (changed,) = (each for each in changes if each["before"] and each["after"])
    assert (changed["before"]["intents"], changed["after"]["intents"]) == (["book_flight"], ["wrong"])
    assert flights.get(f"{PROJECT}/revisions/{last - 1}/changes").json()["items"] == [
        {"kind": "entity_values", "name": "city", "before": ["Oslo", ["christiania"]], "after": ["Oslo", []]},
        {"kind": "entity_values", "name": "city", "before": None, "after": ["Rome", []]},
    ]

    assert revision_of(flights.post(f"{PROJECT}/rollback", json={"revision": good, "dry_run": True})) == last
    assert revision_of(flights.post(f"{PROJECT}/rollback", json={"revision": good})) == last + 1
    assert content(flights) == before
    assert extract(flights, "fly to christiania") == answer | {"revision": last + 1}
    assert flights.get(f"{PROJECT}/revisions/{last + 1}/changes?since={good}").json()["total"] == 0
    assert flights.get(f"{PROJECT}/labels").json()["intents"] == {"book_flight": 4, "weather": 3}
    refusal(flights.post(f"{PROJECT}/rollback", json={"revision": 99}), 404)


def test_an_editor_cannot_overwrite_what_they_have_not_seen(flights):
    seen = int(flights.get(f"{PROJECT}/examples").headers["reibun-revision"])
    theirs = revision_of(save(flights, PARIS, "theirs"))
    assert f"revision {theirs}" in refusal(save(flights, PARIS, "mine", if_revision=seen), 409)
    refusal(upload(flights, FLIGHTS, mode="replace", if_revision=seen), 409)
    assert intents_in(extract(flights, "fly to paris")) == ["theirs"]
    added = save(flights, "something else", "mine", if_revision=seen).raise_for_status().json()

    flights.delete(f"{PROJECT}/examples/{added['id']}")
    refusal(save(flights, "something else", "back", if_revision=added["revision"]), 409)
    seen = revision_of(flights.put(f"{PROJECT}/entities/city", json=["Oslo"]))
    flights.patch(f"{PROJECT}/entities/city", json={"values": {"Rome": []}})
    refusal(flights.put(f"{PROJECT}/entities/city?if_revision={seen}", json=["Oslo", "Lima"]), 409)
    assert flights.patch(f"{PROJECT}/entities/city?if_revision={seen}", json={"remove": ["Oslo"]}).is_success


@pytest.mark.filterwarnings("ignore:You should not use the .timeout")
def test_a_push_keeps_an_edit_that_lands_between_its_check_and_its_write(sqlite_url, tmp_path):
    class Overtaken(Client):
        def import_file(self, *arguments, **options):
            save(http, "just in", "late").raise_for_status()
            return super().import_file(*arguments, **options)

    with serving(sqlite_url) as http, Overtaken() as client:
        client._http = http
        local = Dataset(list(map(as_example, FLIGHTS)))
        with pytest.raises(ResponseError, match="Nothing was saved"):
            transfer.push(client, tmp_path, local, dry_run=False, force=False)
        assert stored_texts(http) == ["just in"]


def test_live_traffic_stays_on_the_published_revision_until_the_tests_pass(db_url):
    def live(client, **fields):
        return extract(client, "please dim the lamp", **fields)

    with serving(db_url, rebuild_after=3600) as client:
        upload(client, many_examples())
        good = revision_of(save(client, "dim the lamp", "dim"))
        answer = live(client)
        put_tests(client, [example("dim the lamp", "dim"), example("good night", "bye")]).raise_for_status()
        assert client.post(f"{PROJECT}/publish").json()["tests"]["passed"] == 1
        save(client, "good night", "bye")
        written = revision_of(save(client, "dim the lamp", "wrong"))
        assert live(client) == answer
        assert intents_in(live(client, draft=True)) == ["wrong"]
        with serving(db_url, rebuild_after=3600) as other:
            assert live(other, min_revision=written) == answer
            assert other.post("/model/parse", json={"text": "dim the lamp"}).json()["intent"]["name"] == "dim"

            assert "dim was read as wrong" in refusal(client.post(f"{PROJECT}/publish"), 409)
            report = client.post(f"{PROJECT}/publish", json={"dry_run": True}).json()
            assert report["changes"] == {"examples": {"added": 1, "changed": 1, "removed": 0}}
            assert [report["tests"][name][0]["text"] for name in ("broken", "fixed")] == [
                "dim the lamp",
                "good night",
            ]
            assert client.get(PROJECT).json()["published"] == good

            forced = revision_of(client.post(f"{PROJECT}/publish", json={"force": True}))
            assert live(other, min_revision=forced)["revision"] == written
            freed = revision_of(client.delete(f"{PROJECT}/publish"))
            assert live(other, min_revision=freed)["revision"] == freed


def test_an_erased_example_is_in_no_revision_and_no_base(flights):
    flights.put(f"{PROJECT}/inbox/settings", json={"enabled": True, "unsure_below": 1})
    extract(flights, SECRET)
    eventually(lambda: flights.get(f"{PROJECT}/inbox").json()["total"])
    first = save(flights, SECRET, "one").json()
    flights.post(f"{PROJECT}/examples", json={"text": SECRET.upper(), "expected": ["code"]})
    published = revision_of(save(flights, SECRET, "two"))
    put_tests(flights, [example(SECRET, "two")])
    flights.post(f"{PROJECT}/publish").raise_for_status()
    check = start_job(flights, "check")
    flights.delete(f"{PROJECT}/examples/{first['id']}")
    assert holds(flights, "zanzibar")

    flights.delete(f"{PROJECT}/examples/{first['id']}?erase=true").raise_for_status()
    assert not holds(flights, "zanzibar")
    assert flights.get(check).status_code == 404
    answer = extract(flights, SECRET, explain=True)
    assert answer["revision"] == published
    assert "two" not in str(answer)
    flights.post(f"{PROJECT}/rollback", json={"revision": published})
    assert len(stored_texts(flights)) == len(FLIGHTS)


@pytest.mark.parametrize("erased", ["job", "corpus", "corpus of a deleted job"])
def test_erasing_a_job_or_a_corpus_takes_the_examples_that_came_of_it(flights, erased):
    corpus = f"{PROJECT}/corpora/calls"
    flights.put(corpus, json={"utterances": [SECRET, "fly to paris"]})
    job = start_job(flights, corpus="calls", seeds={"code": ["code"]})
    job_id = job.rpartition("/")[2]
    with flights.app.state.service.writing("default", "accept") as draft:
        jobs.put_part(draft.connection, job_id, "labelled", [SECRET], is_result=True)
        examples.save(draft, [marked(as_example({"text": SECRET}), job_id)])
    if erased != "corpus":
        flights.delete(corpus if erased == "job" else job)
    assert flights.delete(job if erased == "job" else corpus, params={"erase": True}).status_code == 204
    assert not holds(flights, "zanzibar")
    assert len(stored_texts(flights)) == len(FLIGHTS)
