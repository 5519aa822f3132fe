"""`reibun bootstrap`, on the demo's files."""

import json
from pathlib import Path

from typer.testing import CliRunner

import reibun_app
from reibun_app.cli import app

DEMO = Path(reibun_app.__file__).parent / "demo" / "ja"


def test_the_command_writes_the_lists_and_a_line_for_each_utterance(tmp_path):
    files = ["--corpus", DEMO / "corpus.txt", "--seeds", DEMO / "seeds.json", "--out", tmp_path]
    assert CliRunner().invoke(app, ["bootstrap", "--language", "ja", *map(str, files)]).exit_code == 0
    assert {"営業部", "製造部"} <= set(json.loads((tmp_path / "entities.json").read_bytes())["department"])
    labelled = [json.loads(line)["text"] for line in (tmp_path / "labelled.jsonl").read_bytes().splitlines()]
    assert labelled == (DEMO / "corpus.txt").read_text("utf-8").splitlines()
    assert "<room>" in (tmp_path / "patterns.jsonl").read_text("utf-8")
