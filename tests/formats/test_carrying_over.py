"""What other tools hold in a shape that Reibun has no direct place for."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun import formats
from reibun.formats.luis_patterns import sentences_of
from tests.formats.helpers import jsonl, lists, notes, phrases, read, refusal

AIRPORTS = {
    "name": "Airport",
    "subLists": [{"canonicalForm": "Paris", "list": []}, {"canonicalForm": "New York", "list": ["york"]}],
}


def luis(utterances=(), patterns=()):
    return read(
        {
            "luis_schema_version": "7.0.0",
            "closedLists": [AIRPORTS],
            "utterances": [{"intent": "Book", **each} for each in utterances],
            "patterns": [{"pattern": pattern, "intent": "Book"} for pattern in patterns],
        }
    )


def test_a_luis_pattern_becomes_examples_that_show_every_choice():
    dataset = luis(patterns=["[please] (fly|go|take me) to {Airport:To} [now [then]]"])
    assert [(example.text, phrases(example)) for example in dataset.examples] == [
        ("please fly to Paris now then", [("Paris", "To")]),
        ("go to New York now", [("New York", "To")]),
        ("please take me to Paris", [("Paris", "To")]),
    ]
    assert {span.entity for example in dataset.examples for span in example.spans} == {"Airport"}


def test_a_luis_pattern_that_cannot_be_filled_or_read_is_named():
    dataset = luis(patterns=["read [{Title}] aloud", "(oops", r"smile :\)"])
    assert [example.text for example in dataset.examples] == ["read aloud", "smile :)"]
    assert "no list or mark has a phrase for 'Title'" in notes(dataset)
    assert "'(oops', which is malformed" in notes(dataset)


@given(st.text("ab ()[]{}|:\\", max_size=40))
def test_any_luis_pattern_gives_few_and_short_sentences(pattern):
    sentences = sentences_of(pattern)
    assert len(sentences) <= len(pattern) + 1
    assert all(len(parts) <= len(pattern) for parts in sentences)


def test_phrases_of_a_luis_list_are_marked_where_no_mark_covers_them():
    mark = {"entity": "Airport", "role": "From", "startPos": 5, "endPos": 9}
    (example,) = luis([{"text": "from paris to New York", "entities": [mark]}]).examples
    assert phrases(example) == [("paris", "From"), ("New York", "Airport")]


@pytest.mark.parametrize("format", ["rasa-yaml", "rasa-json"])
def test_rasa_synonyms_of_no_known_type_are_kept_and_go_back_as_they_came(format):
    dataset = read("nlu:\n- synonym: vegetarian\n  examples: |\n    - veggie\n", "nlu.yml")
    assert lists(dataset) == {"rasa_synonyms": {"vegetarian": ["veggie"]}}
    assert "Move them to their type" in notes(dataset)
    written = formats.write(dataset, format)
    assert b"rasa_synonyms" not in written
    assert lists(read(written, format=format)) == lists(dataset)


def test_a_rasa_role_of_several_entities_becomes_a_label_for_each_and_goes_back_as_it_came():
    line = '[York]{"entity": "city", "role": "from"} at [nine]{"entity": "time", "role": "from"}'
    dataset = read(f"nlu:\n- intent: go\n  examples: |\n    - {line}\n", "nlu.yml")
    assert phrases(dataset.examples[0]) == [("York", "city.from"), ("nine", "time.from")]
    assert line in formats.write(dataset, "rasa-yaml").decode()


def test_a_rasa_synonym_finds_its_type_whatever_its_spaces():
    blocks = (
        "- lookup: city\n  examples: |\n    - New York\n- synonym: New\xa0York\n  examples: |\n    - nyc\n"
    )
    assert list(read(f"nlu:\n{blocks}", "nlu.yml").entities) == ["city"]


def test_a_regex_without_a_name_is_called_that():
    assert "has no name" in refusal({"rasa_nlu_data": {"regex_features": [{"name": "", "pattern": "a"}]}})


def test_a_faulty_first_line_is_the_only_fault_of_a_massive_file():
    message = refusal("# exported\n" + jsonl({"annot_utt": "wake me", "intent": "alarm"}), "en-US.jsonl")
    assert message.startswith("Line 1: This is not valid JSON") and "Line 2" not in message


def test_offsets_may_be_whole_numbers_with_a_point():
    (example,) = read(
        jsonl({"text": "to Oslo", "spans": [{"start": 3.0, "end": 7.0, "label": "to"}]})
    ).examples
    assert phrases(example) == [("Oslo", "to")]
    assert "start" in refusal(jsonl({"text": "to Oslo", "spans": [{"start": 3.5, "end": 7, "label": "to"}]}))
