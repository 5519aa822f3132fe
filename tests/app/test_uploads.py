import json

from reibun import formats
from tests.app.harness import (
    FLIGHTS,
    PROJECT,
    extract,
    intents_in,
    jsonl,
    refusal,
    serving,
    stored_texts,
    upload,
)
from tests.markup import example


def upload_json(client, value, name, **params):
    return upload(client, json.dumps(value).encode(), name=name, **params).raise_for_status()


def test_the_same_file_twice_doubles_nothing(flights):
    again = upload(flights, FLIGHTS).json()
    assert again["changes"] == {
        "examples": {"added": 0, "changed": 0, "removed": 0, "unchanged": len(FLIGHTS)}
    }
    assert again["revision"] == 1
    assert stored_texts(flights) == [one["text"] for one in FLIGHTS]


def test_a_faulty_upload_names_each_line_and_stores_nothing(flights):
    past_the_end = {"text": "hi", "spans": [{"start": 0, "end": 9, "label": "x"}]}
    content = jsonl([example("fine"), past_the_end, example("also fine")]) + b"{not json\n"
    response = upload(flights, content, mode="replace")
    assert "Line 2" in refusal(response, 422)
    assert [fault["line"] for fault in response.json()["errors"]] == [2, 4]
    assert stored_texts(flights) == [one["text"] for one in FLIGHTS]


def test_an_empty_file_replaces_nothing(flights):
    assert "empty" in refusal(upload(flights, b"", mode="replace"), 422)
    assert len(stored_texts(flights)) == len(FLIGHTS)


def test_a_dry_run_counts_what_the_real_run_does(flights):
    content = [FLIGHTS[0], FLIGHTS[1] | {"intents": ["other"]}, example("hello", "greet")]
    dry = upload(flights, content, mode="replace", dry_run=True).json()
    assert dry["changes"]["examples"] == {"added": 1, "changed": 1, "removed": 5, "unchanged": 1}
    assert (dry["revision"], len(stored_texts(flights))) == (1, len(FLIGHTS))
    assert upload(flights, content, mode="replace").json()["changes"] == dry["changes"]
    assert intents_in(extract(flights, "hello")) == ["greet"]


def test_replace_touches_only_the_kinds_of_data_in_the_file(flights):
    upload_json(flights, {"city": {"Oslo": []}}, "entities.json")
    upload_json(flights, {"food": {"Rice": []}}, "entities.json", mode="replace")
    assert flights.get(f"{PROJECT}/entities").json() == {"food": {"Rice": []}}
    assert len(stored_texts(flights)) == len(FLIGHTS)


def test_append_keeps_stored_synonyms_and_options(client):
    client.put(f"{PROJECT}/entities/city", json={"values": {"New York": ["nyc"]}, "closed": True})
    upload_json(client, {"city": {"New York": ["big apple"], "Oslo": []}}, "entities.json")
    assert client.get(f"{PROJECT}/entities/city").json() == {
        "values": {"New York": ["nyc", "big apple"], "Oslo": []},
        "closed": True,
    }


def test_an_export_imports_as_the_same_project(flights):
    flights.put(f"{PROJECT}/entities/city", json={"Oslo": ["christiania"]})
    flights.put(f"{PROJECT}/thesaurus", json={"time": {"weekday": ["monday", "月曜日"]}})
    flights.put("/projects/copy")
    for format in ("jsonl", "entities", "thesaurus-csv"):
        exported = flights.get(f"{PROJECT}/export", params={"format": format})
        upload(flights, exported.content, project="/projects/copy", format=format).raise_for_status()
    for part in ("export", "entities", "thesaurus"):
        assert flights.get(f"/projects/copy/{part}").text == flights.get(f"{PROJECT}/{part}").text


def test_an_archive_puts_a_project_back_as_it_was(flights):
    flights.put(PROJECT, json={"deletion": 2})
    before = flights.get(PROJECT).json()
    archive = flights.get(f"{PROJECT}/export", params={"format": "archive"}).content
    flights.put(PROJECT, json={"deletion": 1, "language": "de"})
    flights.put(f"{PROJECT}/entities/city", json=["Oslo"])
    flights.put(f"{PROJECT}/thesaurus", json={"day": ["monday"]})
    revision = upload(flights, archive, name="default.zip", mode="replace").json()["revision"]
    assert flights.get(PROJECT).json() == before | {"revision": revision}


def test_every_format_that_can_be_written_is_exported_or_refused_with_a_reason(sqlite_url):
    with serving(sqlite_url) as client:
        for content in ([], FLIGHTS):
            upload(client, content)
            for format in formats.EXPORT_FORMATS:
                assert client.get(f"{PROJECT}/export", params={"format": format}).status_code in (200, 422)
        assert "jsonl" in refusal(client.get(f"{PROJECT}/export", params={"format": "nonsense"}), 422)


def test_another_encoding_is_read_when_it_is_named(client):
    content = '{"text": "予約します"}\r\n'.encode("cp932")
    assert "encoding" in refusal(upload(client, content), 422)
    upload(client, content, encoding="cp932").raise_for_status()
    assert stored_texts(client) == ["予約します"]


def test_all_of_snips_is_uploaded_and_served(shared, client):
    folder = shared / "data" / "snips"
    content = (folder / "train.jsonl").read_bytes()
    assert len(content.splitlines()) == 13_084
    distinct = len(formats.read(content).examples)
    assert upload(client, content).json()["changes"]["examples"]["added"] == distinct
    tests = [json.loads(line) for line in (folder / "dev.jsonl").read_bytes().splitlines()]
    batch = client.post("/extract/batch", json={"items": [{"text": test["text"]} for test in tests]})
    right = [
        intents_in(result) == test["intents"] and _marks(result) == _marks(test)
        for result, test in zip(batch.json()["results"], tests, strict=True)
    ]
    assert sum(right) / len(right) > 0.8


def _marks(annotated):
    return sorted((span["start"], span["end"], span["label"]) for span in annotated["spans"])
