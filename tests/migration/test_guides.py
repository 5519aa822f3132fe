"""The commands and programs in docs/migrating.md and docs/client.md."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from reibun.formats.bundles import zipped

DOCS = Path(__file__).parents[2] / "docs"
# The guide's name for a file, a real one, and the number of different examples in it.
FILES = {
    "my-bot/": ("rasa_yaml", 570),
    "dataset.json": ("snips/flights_dataset.json", 8),
    "agent.zip": ("dialogflow/BikeShopAgent.zip", 13),
    "luis-app.json": ("luis/FlightBooking.json", 13),
    "models/en-US.json": ("alexa/colorpicker-en-US.json", 11),
}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def push_in_guide(name):
    (command,) = re.findall(rf"^reibun (push {name} [^#\n]*)", "".join(blocks("migrating.md", "sh")), re.M)
    return shlex.split(command)


def assert_extracts_as_annotated(client):
    examples = list(client.examples())
    for example, result in zip(examples, client.extract_batch(each.text for each in examples), strict=True):
        assert {intent.name for intent in result.intents} == set(example.intents or ())
        assert {(span.start, span.end, span.label) for span in result.spans} == {
            (span.start, span.end, span.label) for span in example.spans
        }
    return len(examples)


@pytest.mark.parametrize("name", FILES)
def test_the_path_from_each_tool_ends_in_a_project_that_answers(reibun, connect, shared, name):
    sample, count = shared / "formats" / FILES[name][0], FILES[name][1]
    Path(name).parent.mkdir(exist_ok=True)
    (shutil.copytree if sample.is_dir() else shutil.copy)(sample, name)
    command = push_in_guide(name)
    reibun(*command)
    assert assert_extracts_as_annotated(connect(command[-1])) == count


def test_the_path_from_a_spreadsheet(reibun, connect):
    Path("sheet.csv").write_text(blocks("migrating.md", "csv")[0], "utf-8")
    reibun("convert", "sheet.csv", "--to", "xlsx", "--out", "sheet.xlsx")
    command = push_in_guide("sheet.xlsx")
    reibun(*command)
    assert assert_extracts_as_annotated(connect(command[-1])) == 3


def test_every_sample_can_be_uploaded(connect, shared):
    samples = [path for path in (shared / "formats").glob("*/*") if path.parent.name != "licences"]
    assert samples
    for path in samples:
        file = zipped({each.name: each.read_bytes() for each in path.iterdir()}) if path.is_dir() else path
        changes = connect().import_file(file, dry_run=True).changes
        assert sum(counts["added"] for counts in changes.values()) > 0, path


def test_the_clients_first_example_prints_what_the_page_shows(connect, monkeypatch, capsys):
    monkeypatch.setattr("reibun_app.client.Client", lambda url: connect())
    exec(blocks("client.md", "python")[0])
    assert capsys.readouterr().out == blocks("client.md", "text")[0]


def test_the_dialog_manager_holds_the_conversation_on_the_page(http, monkeypatch):
    lines = blocks("client.md", "text")[1].splitlines()
    monkeypatch.setenv("REIBUN_URL", str(http.base_url))
    monkeypatch.setenv("REIBUN_ADMIN_KEY", "sesame")
    printed = []
    typed = (printed.append(line) or line.removeprefix("> ") for line in lines if line.startswith("> "))
    talk = {"input": lambda prompt: next(typed), "print": printed.append}
    runpy.run_path(str(DOCS / "examples/book_a_room.py"), talk, "__main__")
    # The date depends on the day of the call.
    assert [re.sub(r"\d{4}-\d\d-\d\d", "2027-01-08", line) for line in printed] == lines
