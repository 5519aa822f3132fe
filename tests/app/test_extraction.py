import sys

import pytest

from reibun.extractor import Extractor
from tests.app.harness import FLIGHTS, extract, intents_in, refusal, serving, upload


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    with serving(str(tmp_path_factory.mktemp("extraction") / "reibun.db"), max_batch=3) as client:
        upload(client, FLIGHTS).raise_for_status()
        client.put("/projects/empty")
        yield client


@pytest.mark.parametrize(
    "fields",
    [
        {"text": "i want to fly to 😀 oslo"},
        {"text": "will it rain in rome", "method": "sentence", "explain": True},
        {"nbest": [{"text": "fly to rome", "score": -1}, {"text": "fry two rome", "score": -2}]},
        {"text": "fly to nyc", "entities": {"city": {"New York": ["nyc"]}}},
        {"text": "fly to rome " * 400},
        {"text": ""},
    ],
)
def test_http_gives_what_the_library_gives(client, fields):
    expected = Extractor(FLIGHTS).extract(**fields).to_dict() | {"revision": 1}
    assert client.post("/extract", json=fields).json() == expected


def test_json_is_read_as_curl_sends_it(client):
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert client.post("/extract", content='{"text": "fly to rome"}', headers=form).json()["intents"]
    assert (
        client.put("/projects/empty", content='{"language": "de"}', headers=form).json()["language"] == "de"
    )


def test_a_batch_is_answered_in_order_each_from_its_project(client):
    items = [
        {"text": "fly to rome"},
        {"text": "fly to rome", "project": "empty"},
        {"text": "is it cold in oslo"},
    ]
    results = client.post("/extract/batch", json={"items": items}).json()["results"]
    assert [intents_in(result) for result in results] == [["book_flight"], [], ["weather"]]
    assert results[0] == extract(client, "fly to rome")
    elsewhere = client.post("/extract/batch", json={"items": items[:1], "project": "empty"})
    assert intents_in(elsewhere.json()["results"][0]) == []


def test_a_batch_is_refused_when_too_long_or_faulty(client):
    too_long = client.post("/extract/batch", json={"items": [{"text": "a"}] * 4})
    assert "REIBUN_MAX_BATCH" in refusal(too_long, 413)
    assert "items[1]" in refusal(client.post("/extract/batch", json={"items": [{"text": "a"}, {}]}), 422)


def test_a_revision_that_was_never_written_is_refused(client):
    assert "latest is 1" in refusal(client.post("/extract", json={"text": "a", "min_revision": 2}), 409)
    refusal(client.post("/extract", json={"text": "a", "project": "nowhere", "min_revision": 1}), 404)


def functions_run_on_the_event_loop(client, call):
    """The qualified names of what the loop's own thread runs during a call."""
    names = set()

    async def watch(on):
        sys.setprofile((lambda frame, *_: names.add(frame.f_code.co_qualname)) if on else None)

    client.portal.call(watch, True)
    try:
        call().raise_for_status()
    finally:
        client.portal.call(watch, False)
    return names


@pytest.mark.parametrize(
    ("path", "body", "on_loop"),
    [
        ("/extract", {"text": "fly to oslo"}, True),
        ("/extract", {"text": "fly to oslo " * 100}, False),
        ("/extract", {"text": "fly to oslo", "explain": True}, False),
        ("/extract", {"text": "fly to oslo", "method": "continuous"}, False),
        ("/extract/batch", {"items": [{"text": "fly to oslo"}]}, False),
    ],
)
def test_only_quick_requests_run_on_the_event_loop_and_no_sql_does(client, path, body, on_loop):
    names = functions_run_on_the_event_loop(client, lambda: client.post(path, json=body))
    assert ("Extractor.answer" in names) == on_loop
    assert "Database.reading" not in names
