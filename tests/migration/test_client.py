import pickle
import socket
import subprocess
import sys
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from reibun import EntityType, Extractor, Request
from reibun_app.client import Client, ClientError, ResponseError, UnreachableError
from tests.app.harness import FLIGHTS, jsonl
from tests.markup import example


def test_the_client_imports_neither_numba_nor_the_server():
    heavy = "{'numba', 'numpy', 'fastapi', 'sqlalchemy'}"
    code = f"import sys, reibun_app.client; sys.exit(sorted({heavy} & set(sys.modules)) or None)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("text", ["fly to lisbon on zorblax day", "to rome, no, to oslo", ""])
def test_a_result_equals_the_librarys(project, text):
    revision = project.import_file(jsonl(FLIGHTS)).revision
    wanted = Extractor(FLIGHTS).extract(text, explain=True)
    wanted.revision = revision
    assert project.extract(text, explain=True) == wanted


def test_context_reaches_the_service(connect):
    demo, monday = connect(), datetime(2027, 1, 4, 9)
    assert [span.value for span in demo.extract("tomorrow", now=monday).spans] == ["2027-01-05"]
    rooms = {"room": EntityType(values={"R1": ("room b",)})}
    requests = ["room B", Request(text="room B", entities=rooms), {"nbest": [{"text": "room C"}]}]
    assert [result.spans[0].value for result in demo.extract_batch(requests)] == ["Room B", "R1", "Room C"]


def test_examples_are_added_listed_across_pages_and_removed(project, monkeypatch):
    monkeypatch.setattr("reibun_app.client._PAGE", 3)
    project.import_file(jsonl(FLIGHTS))
    added = project.add(example("hello", "greet"))
    assert [each.text for each in project.examples()] == [each["text"] for each in FLIGHTS] + ["hello"]
    assert list(project.examples(intent="greet")) == [added]
    project.remove(added.id)
    assert list(project.examples(q="hello")) == []


@pytest.mark.parametrize("name", ["city", "snips/city", "a b?c#d%2F", ".."])
def test_any_name_addresses_its_own_entity_type(project, name):
    project.set_entity(name, ["Oslo"])
    project.add_values(name, {"New York": ["nyc"]})
    project.remove_values(name, ["Oslo"])
    assert project.entities() == {name: EntityType(values={"New York": ("nyc",)})}
    project.set_entity(name, None)
    assert project.entities() == {}


def test_files_go_in_and_out_with_their_notes(project, tmp_path):
    (tmp_path / "calls.csv").write_bytes("text,intent,expected\ncafé,order,drink\n".encode("cp1252"))
    trial = project.import_file(tmp_path / "calls.csv", encoding="cp1252", dry_run=True)
    assert (trial.format, trial.changes["examples"]["added"], project.export().data) == ("csv", 1, b"")
    report = project.import_file(tmp_path / "calls.csv", encoding="cp1252")
    export = project.export("rasa-yaml")
    assert (export.revision, "café" in export.data.decode()) == (report.revision, True)
    assert "expected" in export.notes[0]
    assert project.configure(language="fr").language == "fr"


def test_a_refusal_carries_the_problems_detail_and_faults(project, connect):
    with pytest.raises(ResponseError, match="Line 2") as caught:
        project.import_file(b'{"text": "a"}\n{"text": ""}\n')
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.status, [fault.line for fault in error.faults]) == (422, [2])
    with pytest.raises(ResponseError, match="no project 'nowhere'"):
        connect("nowhere").extract("hello")
    with pytest.raises(ResponseError, match="key is missing or wrong"):
        connect(key="wrong").extract("hello")


def test_a_service_that_is_down_is_named():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with Client(url) as client, pytest.raises(UnreachableError, match=url):
            client.extract("hello")


def test_another_servers_page_is_not_taken_for_an_answer():
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with (
            Client(f"http://127.0.0.1:{server.server_port}") as client,
            pytest.raises(ResponseError, match=r"501.*not Reibun's"),
        ):
            client.export()


@pytest.mark.parametrize(
    "url", ["localhost:8000", "http://", "http://me:secret@localhost", "http://localhost:port"]
)
def test_a_faulty_address_is_refused_without_quoting_it(url):
    with pytest.raises(ClientError, match="address as in") as caught:
        Client(url)
    assert "secret" not in str(caught.value)
