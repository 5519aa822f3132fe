import pytest

from reibun import formats
from reibun.errors import InvalidDataError
from reibun.formats.collector import MAX_FAULTS
from reibun.formats.requests import read_requests
from tests.formats.helpers import jsonl, lists, notes, phrases, read, refusal
from tests.markup import example

OSLO = example("fly to [oslo](city)", "fly")


def test_every_faulty_line_is_named():
    too_far = {"text": "hi", "spans": [{"start": 0, "end": 9, "label": "x"}]}
    with pytest.raises(InvalidDataError) as caught:
        read('{"text": "a",}\n' + jsonl(OSLO, too_far) + "\n[1]\n" + jsonl({"intents": []}), "a.jsonl")
    assert [fault.line for fault in caught.value.faults] == [1, 3, 5, 6]
    assert "Offsets count characters" in caught.value.faults[1].message


@pytest.mark.parametrize(
    ("record", "advice"),
    [
        ({"text": "hi", "intent": "greet"}, "Write `intents`"),
        ({"Text": "hi"}, "Write `text`"),
        ({"text": "hi", "entities": []}, "Write `spans`"),
        ({"text": "hi", "sapns": []}, "Write `spans`"),
        ({"text": "hi", "intents": "greet"}, '"intents": ["greet"]'),
        ({"text": "hi", "spans": [{"start": 0, "end": 2, "lable": "x"}]}, "Write `label`"),
        ({"text": "🙂 hi !", "spans": [{"start": 3, "end": 5, "label": "x", "text": "hi"}]}, "covers 'i '"),
        ({"text": "hi", "by": "a", "metadata": {"by": "b"}}, "Keep one"),
    ],
)
def test_a_near_miss_is_refused_with_advice(record, advice):
    assert advice in refusal(jsonl(record), "a.jsonl")


def test_other_keys_move_to_metadata_and_are_reported_once():
    span = {"start": 0, "end": 1, "label": "x", "text": "b", "confidence": 0.5}
    dataset = read(jsonl({"text": "a", "annotator": "m"}, {"text": "b", "annotator": "n", "spans": [span]}))
    assert dataset.examples[1].metadata == {"annotator": "n", "spans[0].confidence": 0.5}
    assert "Line 1: The key 'annotator'" in notes(dataset)
    assert "(2 times)" in notes(dataset)


def test_a_conflict_is_settled_by_majority_and_reported():
    content = jsonl(example("Fly to Oslo", "other"), OSLO, OSLO)
    dataset = read(content)
    assert [each.intents for each in dataset.examples] == [("fly",)]
    assert "Line 1: 'Fly to Oslo' is also given with another annotation" in notes(dataset)
    assert len(read(content, keep_repeats=True).examples) == 3


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\n\n"])
def test_line_ends_and_a_byte_order_mark_change_nothing(ending):
    content = jsonl(OSLO, {"text": "one\u2028line"})
    assert read("\ufeff" + content.replace("\n", ending)).examples == read(content).examples


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(encoding):
    content = jsonl({"text": "café"}).encode(encoding)
    assert "option `encoding`" in refusal(content)
    assert read(content, encoding=encoding).examples[0].text == "café"


@pytest.mark.parametrize("encoding", ["klingon", "hex", "punycode", "unicode_escape", "a\0"])
def test_a_codec_that_is_not_for_text_files_is_refused(encoding):
    assert "is no encoding" in refusal(jsonl(OSLO), encoding=encoding)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        ('{"text": "a", "metadata": {"x": NaN}}', "not valid JSON"),
        ('{"text": "a", "metadata": {"x": 1e999}}', "finite"),
        ('{"text": "\\ud83d"}', "not valid JSON"),
        ('{"city": {"Oslo": []},\n "city": {"Rome": []}}', "duplicate key"),
        ("[" * 100_000, "not valid JSON"),
        ('{"city": {"Oslo": ["a"], "Oslo ": []}}', "same but for spaces"),
        ('{\n"city": [] // ours\n}', "// ours"),
        ('```json\n{"text": "a"}\n```', "code fence"),
        ("just words", "option `format`"),
    ],
    ids=lambda given: given[:20],
)
def test_a_file_that_would_lose_or_corrupt_data_is_refused(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("slip", ["Book_trip", "book trip", "book_trip.", "ｂｏｏｋ_trip"])
def test_names_that_differ_by_a_slip_are_reported(slip):
    assert "are two intents" in notes(read(jsonl(example("a", "book_trip"), example("b", slip))))


def test_accents_typed_in_two_ways_name_one_entity_type():
    assert lists(read("entity,value\ncafé,a\ncafe\u0301,b\n")) == {"café": {"a": [], "b": []}}


def test_reading_a_hopeless_file_stops_early():
    with pytest.raises(InvalidDataError) as caught:
        read("nonsense\n" * 5 * MAX_FAULTS, format="jsonl")
    assert len(caught.value.faults) == MAX_FAULTS + 1


@pytest.mark.parametrize(
    ("document", "name", "format"),
    [
        ([OSLO], "", "json"),
        (OSLO, "", "json"),
        ({"city": {"Oslo": []}}, "", "entities"),
        ({"city": ["Oslo"]}, "", "entities"),
        ({"code": {"patterns": ["a+"], "closed": True}}, "", "entities"),
        ({"time": {"day": ["monday"]}}, "my-thesaurus.json", "thesaurus"),
        ({"time": {"day": {"work": ["monday"]}}}, "", "thesaurus"),
        ([{"name": "day", "words": ["monday"]}], "", "thesaurus"),
    ],
)
def test_the_kind_of_a_json_file_is_told_from_its_content(document, name, format):
    assert read(document, name).format == format


def test_an_ambiguous_json_file_gets_a_message():
    either = {"time": {"day": ["monday"]}}
    assert lists(read(either)) == either
    assert "For a thesaurus, set the option `format`" in notes(read(either))
    assert read(either, kind="thesaurus").kinds == {"thesaurus"}
    assert "could be entity lists or a thesaurus" in refusal({"a": {"closed": True, "b": {"c": []}}})


def test_a_file_of_another_kind_than_the_one_asked_for_is_refused():
    assert "holds no entity lists" in refusal(jsonl(OSLO), kind="entities")


def test_a_folder_of_own_files_is_a_project(tmp_path):
    (tmp_path / "examples.jsonl").write_text(jsonl(OSLO))
    (tmp_path / "entities.csv").write_text("entity,value\ncity,Rome\n")
    (tmp_path / "notes.txt").write_text("remember")
    dataset = formats.read_path(tmp_path)
    assert phrases(dataset.examples[0]) == [("oslo", "city")]
    assert dataset.kinds == {"examples", "entities"}
    assert "the file 'notes.txt'" in notes(dataset)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("to oslo, please\r\n\r\n 007 \r\n", "a.txt"),
        ('Calls\nid;Utterance\n1;to oslo, please\n;\n2;"007"\n', "a.csv"),
        (jsonl({"text": "to oslo, please", "id": 1}, {"text": " "}, {"text": "007"}), ""),
    ],
)
def test_a_corpus_reads_the_same_from_any_format(content, name):
    assert formats.read_corpus(content.encode(), name=name) == [("to oslo, please", ()), ("007", ())]


def test_a_corpus_keeps_what_was_expected_and_names_faulty_lines():
    assert formats.read_corpus(b"text,expected\noslo,from+to\n") == [("oslo", ("from", "to"))]
    with pytest.raises(InvalidDataError, match="Line 2: text"):
        formats.read_corpus(b'{"text": "a"}\n{"txt": "b"}')


def test_requests_take_defaults_and_pass_over_annotations():
    content = jsonl(OSLO, {"text": "b", "expected": ["x"], "call": 7})
    requests, reported = read_requests(content.encode(), defaults={"expected": ["y"]})
    assert [request.expected for request in requests] == [["y"], ["x"]]
    assert [note.line for note in reported] == [2]
