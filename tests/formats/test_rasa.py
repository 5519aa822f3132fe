import pytest

from reibun import formats
from reibun.formats.bundles import zipped
from tests.formats.helpers import jsonl, lists, notes, phrases, read, refusal
from tests.markup import example

BOT = r"""version: "3.1"
nlu:
- intent: book
  metadata: {owner: travel, rank: 2}
  examples: |
    - from [Brum]{"entity": "city", "role": "origin", "value": "Birmingham"} to [NYC](city:New York)
    - [two]{"entity": "count", "group": "1"} [adults][{"entity": "fare", "group": "1"}, {"entity": "who"}]
- intent: greet+book
  examples:
  - text: |
      hi, one ticket please
    metadata: {channel: phone}
- intent: yes
  examples: |
    - 007
    - -5 # degrees
- intent: nlu_fallback
  examples: |
    - blah
    no dash
- synonym: Birmingham
  examples: |
    - Brum
- lookup: city
  examples: |
    - York
    - brum
- regex: ref
  examples: |
    - [A-Z]{2}\d{4}
    - (?<=a)b
responses: {}
"""


def test_roles_groups_values_and_metadata_carry_over():
    first, second, third, *_ = read(BOT).examples
    assert first.to_dict() == {
        "text": "from Brum to NYC",
        "intents": ["book"],
        "spans": [
            {"start": 5, "end": 9, "label": "origin", "entity": "city", "value": "Birmingham"},
            {"start": 13, "end": 16, "label": "city", "value": "New York"},
        ],
        "metadata": {"owner": "travel", "rank": 2},
    }
    assert [(span.label, span.group) for span in second.spans] == [
        ("count", "1"),
        ("fare", "1"),
        ("who", None),
    ]
    assert (third.intents, third.metadata) == (("greet", "book"), {"channel": "phone"})


def test_scalars_stay_as_they_were_typed():
    examples = [(each.text, each.intents) for each in read(BOT).examples[3:]]
    assert examples == [("007", ("yes",)), ("-5 # degrees", ("yes",)), ("blah", ())]


def test_synonyms_find_their_type_and_win_over_lookups():
    assert lists(read(BOT)) == {
        "city": {"Birmingham": ["Brum"], "York": []},
        "ref": {"patterns": [r"[A-Z]{2}\d{4}"]},
    }


def test_what_is_left_out_is_reported():
    reported = notes(read(BOT))
    assert "Line 20: Not carried over: a line that is not a dash" in reported
    assert "the section 'responses'" in reported
    assert "a pattern of 'ref'" in reported


BOT_FILES = {
    "bot/config.yml": b"language: de\n",
    "bot/endpoints.yml": b"nlu:\n  url: somewhere\n",
    "bot/data/nlu.yml": b"nlu:\n- intent: go\n  examples: |\n    - nach [Wien](city)\n",
    "bot/data/lists.yaml": b"nlu:\n- synonym: Wien\n  examples: |\n    - Vienna\n",
    "bot/tests/test_nlu.yml": b"nlu:\n- intent: go\n  examples: |\n    - held out\n",
    "__MACOSX/bot/._config.yml": b"\0\5",
}


def test_a_bot_reads_the_same_from_a_folder_and_a_zip(tmp_path):
    for name, content in BOT_FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    dataset = formats.read_path(tmp_path)
    assert dataset == read(zipped(BOT_FILES))
    assert [each.text for each in dataset.examples] == ["nach Wien"]
    assert (lists(dataset), dataset.language) == ({"city": {"Wien": ["Vienna"]}}, "de")


def test_a_fault_in_a_bot_names_its_file_and_line():
    broken = BOT_FILES | {"bot/data/more.yml": b"nlu:\n- intent: a\n  examples: |\n    - b\n    - [c]{d}\n"}
    assert refusal(zipped(broken)).startswith("In data/more.yml, line 5: The mark on 'c'")


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("nlu:\n- intent: a\n\texamples: b\n", "Line 3: This is not valid YAML"),
        ("nlu:\n- intent: a\n  examples: >\n    - b\n    - c\n", "Line 3: `>` joins"),
        (
            "nlu:\n- intent: a\n  examples: '- b'\n  examples: '- c'\n",
            "Line 4: The key 'examples' is given twice",
        ),
        ("nlu:\n- intent: a\n- examples: '- b'\n", "Line 2: 'a' has no `examples`"),
        ("nlu: " + "[" * 60 + "]" * 60, "nested more than"),
        (ALIASES, "Aliases make the file"),
    ],
    ids=["tab", "folded", "repeated key", "no examples", "deep", "aliases"],
)
def test_faulty_yaml_is_refused_with_its_cause(content, message):
    assert message in refusal(content, "nlu.yml")


def test_json_offsets_in_utf16_are_converted():
    given = {"text": "🙂 to Oslo", "entities": [{"start": 6, "end": 10, "entity": "city", "value": "Oslo"}]}
    (converted,) = read({"rasa_nlu_data": {"common_examples": [given]}}).examples
    assert (phrases(converted), converted.intents) == ([("Oslo", "city")], None)


def test_a_lookup_that_names_a_file_is_not_opened(tmp_path):
    (tmp_path / "cities.txt").write_text("Oslo")
    lookups = [{"name": "city", "elements": str(tmp_path / "cities.txt")}]
    dataset = read({"rasa_nlu_data": {"common_examples": [{"text": "hi"}], "lookup_tables": lookups}})
    assert dataset.entities == {}
    assert "names a file" in notes(dataset)


def test_an_export_says_what_rasa_cannot_hold():
    dataset = read(jsonl(example("[two](count)", expected=["count"]), {"text": "a [b](c)", "intents": ["x"]}))
    exported = formats.export(dataset, "rasa-yaml")
    assert exported.data == b'version: "3.1"\nnlu:\n- intent: inform\n  examples: |\n    - [two](count)\n'
    assert "`expected`" in notes(exported)
    assert "'a [b](c)', which marks can't hold" in notes(exported)
