import io
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from reibun import formats
from reibun_app.cli import main
from tests.formats.helpers import jsonl
from tests.markup import corpus, example

EXAMPLES = corpus(
    fly=["fly to [oslo](city)", "fly to [rome](city)", "take me to [bonn](city)", "a flight to [lima](city)"],
    greet=["hello there", "good morning", "hello again"],
)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def reibun(tmp_path, monkeypatch, capsys):
    """Runs a command line in a folder that holds examples.jsonl."""
    monkeypatch.chdir(tmp_path)
    Path("examples.jsonl").write_text(jsonl(*EXAMPLES))

    def run(line, *more, stdin=""):
        monkeypatch.setattr(sys, "argv", ["reibun", *line.split(), *more])
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as ending:
            main()
        return Outcome(ending.value.code or 0, *capsys.readouterr())

    return run


def test_help_imports_neither_numba_nor_fastapi():
    code = "from reibun_app.cli import main; main()"
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-c", code, "--help"], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "evaluate" in run.stdout
    assert "typer" in imported
    assert not imported & {"numba", "fastapi", "sqlalchemy"}


def test_extract_prints_one_result_with_canonical_values(reibun):
    Path("cities.csv").write_text("entity,value,synonyms\ncity,New York,nyc\n")
    status, out, _ = reibun("extract --examples examples.jsonl --entities cities.csv --explain", "fly to nyc")
    result = json.loads(out)
    assert (status, result["features"]) == (0, [{"label": "city", "value": "New York", "span": 0}])
    assert result["matches"]


def test_extract_answers_each_line_of_its_input_in_order(reibun):
    requests = jsonl({"text": "hello there"}, {"text": ""}, {"nbest": [{"text": "fly to oslo"}]})
    out = reibun("extract --examples examples.jsonl --input -", stdin=requests).out
    names = [[intent["name"] for intent in json.loads(line)["intents"]] for line in out.splitlines()]
    assert names == [["greet"], [], ["fly"]]


@pytest.mark.parametrize(
    "line", ["extract --input tests.jsonl", "evaluate --test tests.jsonl --json", "evaluate --folds 3 --json"]
)
def test_several_processes_print_what_one_does(reibun, line):
    Path("tests.jsonl").write_text(jsonl(*(example(f"go to [x{at}](city)", "fly") for at in range(1100))))
    one, two = (reibun(f"{line} --examples examples.jsonl --processes {count}") for count in (1, 2))
    assert one.status == 0
    assert one == two


def test_a_penalty_changes_the_answer(reibun):
    line = "extract --examples examples.jsonl --method sentence --insertion"
    lenient, strict = (json.loads(reibun(line, cost, "well good morning").out) for cost in ("0.1", "100"))
    assert [intent["name"] for intent in lenient["intents"]] == ["greet"]
    assert lenient != strict


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("extract --examples missing.jsonl hi", "missing.jsonl: No such file"),
        ("extract --examples bad.jsonl hi", "bad.jsonl can't be read.\nLine 2: There is no key 'intent'"),
        ("extract --examples examples.jsonl", "either an utterance or --input"),
        ("extract --examples examples.jsonl --deletion -1 hi", "deletion: This must be at least 0"),
        ("extract --examples examples.jsonl --now soon hi", "now: "),
        ("evaluate --examples examples.jsonl", "either --test FILE or --folds N"),
        ("evaluate --examples examples.jsonl --folds 2 --fail-under f1=3", "is no floor"),
        ("convert examples.jsonl --to luis", "luis can only be read"),
        ("convert examples.jsonl --to entities", "nothing to write"),
        ("convert examples.jsonl --to csv -o ./examples.jsonl", "would be overwritten"),
    ],
)
def test_a_mistake_gets_a_message_and_status_2(reibun, line, message):
    Path("bad.jsonl").write_text(jsonl({"text": "a"}, {"text": "b", "intent": "c"}))
    status, out, err = reibun(line)
    assert (status, out) == (2, "")
    assert message in err


def test_evaluate_scores_every_line_and_enforces_floors(reibun):
    Path("test.jsonl").write_text(jsonl(EXAMPLES[0], EXAMPLES[0], EXAMPLES[1], example("hello there", "fly")))
    line = "evaluate --examples examples.jsonl --test test.jsonl --fail-under spans=100% --fail-under"
    status, out, err = reibun(line, "0.75", "--json")
    assert (status, json.loads(out)["intent_accuracy"]) == (0, 0.75)
    assert "4 of the 4 test texts are among the examples" in err
    status, out, err = reibun(line, "76", "--errors")
    assert status == 1
    assert "fly was read as greet" in out
    assert "sentences reach 75.00%" in err


def test_evaluate_cross_validates_and_writes_a_page(reibun):
    out = reibun("evaluate --examples examples.jsonl --folds 3 --html report.html").out
    assert out.startswith("7 examples")
    assert "Span F1" in Path("report.html").read_text()


def test_convert_keeps_notes_out_of_its_output(reibun):
    Path("nlu.yml").write_text(
        "nlu:\n- intent: go\n  examples: |\n    - to [東京](city)\nrules: []\n", "utf-8"
    )
    _, out, err = reibun("convert nlu.yml --to jsonl")
    assert json.loads(out) == example("to [東京](city)", "go")
    assert "Not carried over: the section 'rules'" in err


def test_an_archive_brings_its_lists_and_settings_to_other_commands(reibun):
    Path("cities.json").write_text('{"city": {"New York": ["nyc"]}}')
    reibun("convert examples.jsonl --entities cities.json --language de --to archive -o all.zip")
    assert formats.read_path("all.zip").settings.language == "de"
    assert "New York" in reibun("extract --examples all.zip", "fly to nyc").out


def test_check_fails_on_a_conflict_and_keeps_escape_codes_from_the_terminal(reibun):
    assert reibun("check --examples examples.jsonl").status == 0
    Path("rivals.jsonl").write_text(jsonl(example("hi \x1b[2J", "a"), example("hi \x1b[2J", "b")))
    status, out, _ = reibun("check --examples rivals.jsonl --quick")
    assert (status, "\x1b" in out, "has 2 annotations" in out) == (1, False, True)


@pytest.mark.parametrize("format", formats.FORMATS)
def test_the_help_and_the_manual_name_every_format(reibun, format):
    assert format in "".join(reibun("convert --help").out.split())
    assert f"`{format}`" in (Path(__file__).parents[1] / "docs/formats.md").read_text("utf-8")


def test_a_suggested_thesaurus_can_be_given_back(reibun):
    days = [example(f"come on {day}", "invite") for day in ("monday", "tuesday", "friday", "sunday")]
    Path("examples.jsonl").write_text(jsonl(*EXAMPLES, *days))
    assert reibun("thesaurus suggest --examples examples.jsonl --to thesaurus-csv -o draft.csv").status == 0
    assert formats.read_path("draft.csv").thesaurus.distance(("monday",), ("friday",)) is not None
    assert reibun("extract --examples examples.jsonl --thesaurus draft.csv hello").status == 0
