import json

import pytest

from reibun.formats.bundles import zipped
from tests.formats.helpers import jsonl, lists, notes, phrases, read, refusal


def test_snips_roles_closed_lists_and_built_in_types_carry_over():
    chunks = [
        {"text": "two ", "entity": "snips/number", "slot_name": "count"},
        {"text": "to"},
        {"text": " Brum", "entity": "city", "slot_name": "destination"},
    ]
    city = {"data": [{"value": "Birmingham", "synonyms": ["Brum", " "]}], "automatically_extensible": False}
    dataset = read(
        {
            "language": "en",
            "intents": {"book": {"utterances": [{"data": chunks}]}},
            "entities": {"city": city, "snips/number": {}, "snips/musicAlbum": {}},
        }
    )
    assert phrases(dataset.examples[0]) == [("two", "count"), ("Brum", "destination")]
    assert lists(dataset) == {
        "city": {"values": {"Birmingham": ["Brum"]}, "closed": True},
        "snips/number": {"kind": "number"},
    }
    assert "'snips/musicAlbum'" in notes(dataset)


def test_a_file_of_the_snips_benchmark_is_read():
    (example,) = read({"Play": [{"data": [{"text": "play "}, {"text": "jazz", "entity": "genre"}]}]}).examples
    assert (example.intents, phrases(example)) == (("Play",), [("jazz", "genre")])


def test_a_fault_in_another_tools_json_names_its_path():
    assert "intents.a.utterances[0].data" in refusal(
        {"language": "en", "intents": {"a": {"utterances": [{}]}}}
    )


def agent():
    chunks = [
        {"text": "fix", "meta": "@sys.ignore"},
        {"text": " it "},
        {"text": "today", "meta": "@sys.date", "alias": "day"},
    ]
    files = {
        "agent": {"language": "en", "supportedLanguages": ["pt-br"]},
        "intents/a": {"name": "Book it"},
        "intents/a_usersays_en": [{"data": chunks}],
        "intents/a_usersays_pt-br": [{"data": [{"text": "conserte"}]}],
        "intents/b": {"name": "Fallback", "fallbackIntent": True},
        "intents/b_usersays_en": [{"data": [{"text": "blah"}]}],
        "intents/c": {"name": "Old", "priority": -1},
        "intents/c_usersays_en": [{"data": [{"text": "gone"}]}],
        "entities/code": {"name": "code", "isRegexp": True},
        "entities/code_entries_en": [{"value": "[a-z]\\d+"}],
        "entities/job": {"name": "job", "automatedExpansion": True},
        "entities/job_entries_en": [{"value": "fix", "synonyms": ["fix", "mend"]}, {"value": "@code:c job"}],
    }
    return zipped({f"agent/{name}.json": json.dumps(content).encode() for name, content in files.items()})


def test_a_dialogflow_agent_carries_over_in_its_main_language():
    dataset = read(agent())
    assert [(each.intents, phrases(each)) for each in dataset.examples] == [
        (("Book it",), [("today", "day")]),
        ((), []),
    ]
    assert lists(dataset) == {
        "code": {"closed": True, "patterns": ["[a-z]\\d+"]},
        "job": {"fix": ["mend"]},
        "sys.date": {"kind": "date"},
    }
    assert all(
        part in notes(dataset) for part in ("languages pt-br", "'Old', which is switched off", "made of")
    )


def test_another_language_of_an_agent_can_be_chosen():
    assert [each.text for each in read(agent(), language="pt").examples] == ["conserte"]


def test_luis_ends_are_inclusive_count_utf16_and_may_nest():
    size = {"entity": "Size", "startPos": 3, "endPos": 5}
    order = {"entity": "Order", "role": "Main", "startPos": 3, "endPos": 11, "children": [size]}
    dataset = read(
        {
            "luis_schema_version": "7.0.0",
            "entities": [{"name": "Order", "children": [{"name": "Size", "instanceOf": "Sizes"}]}],
            "closedLists": [{"name": "Sizes", "subLists": [{"canonicalForm": "large", "list": ["big"]}]}],
            "prebuiltEntities": [{"name": "number"}],
            "utterances": [
                {"text": "🍕 big pizza", "intent": "Order", "entities": [order]},
                {"text": "penguins", "intent": "None"},
            ],
        }
    )
    first, second = dataset.examples
    assert phrases(first) == [("big pizza", "Main"), ("big", "Size")]
    assert [span.entity for span in first.spans] == ["Order", "Sizes"]
    assert (second.intents, second.annotated) == ((), ("Main", "Size"))
    assert "LUIS finds 'number' without marks" in notes(dataset)


def test_alexa_slots_are_filled_from_their_types():
    slots = [
        {"name": "to", "type": "City", "samples": ["it is {to}"]},
        {"name": "day", "type": "AMAZON.DATE"},
        {"name": "who", "type": "AMAZON.Actor"},
    ]
    values = [{"name": {"value": "Birmingham", "synonyms": ["Brum"]}}, "York"]
    intent = {"name": "Book", "slots": slots, "samples": ["to {to} {day}", "with {who}", "to {Leeds|to}"]}
    dataset = read({"languageModel": {"intents": [intent], "types": [{"name": "City", "values": values}]}})
    assert [each.text for each in dataset.examples] == ["to Birmingham tomorrow", "to Leeds", "it is York"]
    assert dataset.examples[2].expected == ("to",)
    assert lists(dataset)["City"] == {"Birmingham": ["Brum"], "York": []}
    assert "a sample with a slot of the type 'AMAZON.Actor'" in notes(dataset)


def test_massive_spans_land_on_the_plain_text():
    row = {
        "locale": "ja-JP",
        "intent": "alarm",
        "utt": "明日九時に起こして",
        "annot_utt": "[date : 明日] [time : 九時] に起こして",
    }
    dataset = read(jsonl(row))
    assert (dataset.examples[0].text, dataset.language) == (row["utt"], "ja-JP")
    assert phrases(dataset.examples[0]) == [("明日", "date"), ("九時", "time")]
    assert read([row]).examples == dataset.examples
    assert "Line 1: Without its marks" in refusal(jsonl(row | {"utt": "別の文"}))


@pytest.mark.parametrize(
    "tags", ["B-a-b I-a-b B-a-b O", "I-a-b I-a-b B-a-b O", "B-a-b E-a-b S-a-b O", "B-a-b L-a-b U-a-b O"]
)
def test_every_tagging_scheme_gives_the_same_spans(tags):
    rows = "".join(
        f"{token} NN {tag}\n" for token, tag in zip(["new", "york", "#", "x"], tags.split(), strict=True)
    )
    (example,) = read("-DOCSTART- -X- O\n\n" + rows).examples
    assert (example.text, phrases(example)) == ("new york # x", [("new york", "a-b"), ("#", "a-b")])


def test_conll_comments_give_the_spacing_and_the_intent():
    (example,) = read(
        "# id: 7\n# text = Oslo, now\n# intent = go\n1\tOslo\tgo\tB-city\n2\t,\tgo\tO\n3\tnow\tgo\tO"
    ).examples
    assert (example.text, example.intents, example.metadata) == ("Oslo, now", ("go",), {"id": "7"})


@pytest.mark.parametrize(
    ("tokens", "text"), [("東京 へ 2 人", "東京へ2人"), ("买 2 0 个", "买20个"), ("서울 에서", "서울 에서")]
)
def test_tokens_are_joined_as_their_script_is_written(tokens, text):
    assert read("".join(f"{token} O\n" for token in tokens.split())).examples[0].text == text


def test_a_conll_line_without_a_tag_is_named():
    assert refusal("to O\nOslo city\n", format="conll").startswith("Line 2: 'Oslo city' doesn't end in a tag")


def test_parallel_files_are_matched_by_line():
    files = {"seq.in": b"to  oslo \nhi\n", "seq.out": b"O B-city\nO\n\n", "label": b"go#pay\ngreet"}
    first, _ = read(zipped(files)).examples
    assert (first.text, first.intents, phrases(first)) == ("to oslo", ("go", "pay"), [("oslo", "city")])
    assert "label has 1" in refusal(zipped(files | {"label": b"go"}))
    assert "line 2: There are 1 tokens" in refusal(zipped(files | {"seq.out": b"O O\nO O"}))
