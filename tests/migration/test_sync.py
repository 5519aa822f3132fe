"""`reibun push` and `reibun pull`, against a running service."""

import random
from pathlib import Path

import pytest

from reibun.examples import as_example
from reibun.formats.bundles import zipped
from tests.app.harness import FLIGHTS, jsonl
from tests.markup import example

EXAMPLES = Path("nlu/examples.jsonl")
HELLO = example("hello", "greet")


@pytest.fixture
def sync(reibun, project):
    """Runs push or pull between the folder nlu and a project, which start out alike."""

    def sync(command, *options, status=0):
        return reibun(command, "nlu", "--project", project.project, *options, status=status)

    project.import_file(jsonl(FLIGHTS))
    project.set_entity("city", {"Oslo": [], "New York": ["nyc"]})
    sync("pull")
    return sync


def files(folder="nlu"):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.is_file()}


def append(*examples):
    EXAMPLES.write_bytes(EXAMPLES.read_bytes() + jsonl(examples))


def drop(text):
    EXAMPLES.write_bytes(
        b"".join(line for line in EXAMPLES.read_bytes().splitlines(True) if text not in line)
    )


def stored(project):
    return {each.text for each in project.examples()}


def test_the_files_follow_from_the_content_and_not_from_its_order(reibun):
    reibun("pull", "ja", "--project", "ja")
    first = files("ja")
    lines = first["examples.jsonl"].splitlines(True)
    random.Random(0).shuffle(lines)
    Path("shuffled.zip").write_bytes(zipped(first | {"examples.jsonl": b"".join(lines)}))
    assert "the new project 'copy'" in reibun("push", "shuffled.zip", "--project", "copy")
    reibun("pull", "copy", "--project", "copy")
    assert files("copy") == first
    assert "no changes" in reibun("push", "ja", "--project", "copy")


def test_a_new_example_is_one_new_line(sync, project):
    before = files()
    project.add(HELLO)
    assert "+ example 'hello'" in sync("pull")
    drop(b"hello")
    assert files() == before
    assert Path("nlu/.reibun/.gitignore").read_text() == "*\n"


def test_a_push_adds_changes_and_removes_in_one_revision(sync, project):
    revision = project.export().revision
    drop(b"fly to paris")
    drop(b"will it rain")
    append(HELLO, example("will it rain in [oslo](city)", "forecast"))
    Path("nlu/entities.json").write_text('{"city": {"Oslo": [], "Rome": ["roma", "roma"]}}')
    assert "2 added, 1 changed, 2 removed" in sync("push", "--dry-run")
    assert project.export().revision == revision
    assert f"revision {revision + 1}" in sync("push")
    assert stored(project) == {each["text"] for each in FLIGHTS[1:]} | {"hello"}
    assert list(project.entities()["city"].values) == ["Oslo", "Rome"]
    assert "no changes" in sync("push")


def test_one_fault_in_one_file_pushes_nothing(sync, project):
    append(HELLO)
    Path("nlu/settings.json").write_text('{"timezone": "Mars"}')
    assert "settings.json" in sync("push", status=2)
    assert "hello" not in stored(project)


def test_a_dry_run_makes_neither_a_project_nor_a_folder(sync, reibun):
    assert "Would push to the new project" in reibun("push", "nlu", "--project", "trial", "--dry-run")
    assert "no project 'trial'" in reibun("pull", "trial", "--project", "trial", status=2)
    reibun("pull", "trial", "--dry-run")
    assert not Path("trial").exists()


def test_a_push_does_not_undo_the_projects_changes_unless_forced(sync, project):
    project.add(HELLO)
    project.remove(as_example(FLIGHTS[0]).id)
    refusal = sync("push", status=2)
    assert "'hello'" in refusal and "'fly to paris'" in refusal and "hello" in stored(project)
    sync("push", "--force")
    assert stored(project) == {each["text"] for each in FLIGHTS}


def test_a_pull_merges_the_changes_of_both_sides(sync, project):
    project.add(HELLO)
    project.remove(as_example(FLIGHTS[0]).id)
    append(example("bye", "leave"))
    drop(b"madrid")
    assert "yet to be pushed: 1 added, 1 removed" in sync("pull")
    sync("push")
    assert stored(project) == {each["text"] for each in FLIGHTS[1:-1]} | {"hello", "bye"}


def test_a_pull_stops_where_both_sides_changed_one_example(sync, project):
    project.add(HELLO)
    append(example("hello", "welcome"))
    before = files()
    assert "~ example 'hello'" in sync("pull", status=2)
    assert files() == before
    sync("pull", "--force")
    assert b"welcome" not in EXAMPLES.read_bytes()
    assert Path("nlu/.reibun/before-pull/examples.jsonl").read_bytes() == before["examples.jsonl"]


def test_a_pull_leaves_files_that_it_cannot_read_unless_forced(sync):
    good = files()
    EXAMPLES.write_bytes(b"<<<<<<< HEAD\n" + good["examples.jsonl"])
    assert "--force" in sync("pull", status=2)
    sync("pull", "--force")
    assert files() == good


def test_a_project_that_was_wiped_does_not_empty_the_files(sync, project, http):
    before = files()
    http.delete(f"/projects/{project.project}", headers={"authorization": "Bearer sesame"})
    project.configure()
    sync("pull")
    assert files() == before


def test_a_missing_file_deletes_nothing_and_is_pulled_again(sync, project):
    before = files()
    Path("nlu/entities.json").unlink()
    assert "no changes" in sync("push")
    sync("pull")
    assert files() == before


def test_a_first_pull_into_used_files_only_adds(reibun, project):
    project.import_file(jsonl(FLIGHTS))
    EXAMPLES.parent.mkdir()
    EXAMPLES.write_bytes(jsonl([HELLO]))
    reibun("pull", "nlu", "--project", project.project)
    assert len(EXAMPLES.read_bytes().splitlines()) == len(FLIGHTS) + 1


def test_a_pull_does_not_write_beside_a_table_that_would_add_to_it(sync):
    Path("nlu/examples.csv").write_text("text,intent\nhello,greet\n")
    assert "another folder" in sync("pull", status=2)
