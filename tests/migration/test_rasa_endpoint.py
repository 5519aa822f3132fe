"""POST /model/parse, and what a result becomes in it."""

import json
from collections import Counter
from pathlib import Path

import pytest

from reibun.entities import as_entities
from reibun.examples import as_example
from reibun.results import Intent, Result, Span
from reibun_app.api.rasa_messages import from_button, from_result
from reibun_app.api.rasa_vocabulary import Vocabulary, naming_of
from tests.app.harness import jsonl, many_examples, refusal
from tests.markup import example

HERE = Path(__file__).parent
KEY = {"token": "sesame"}


def acted_on(parse):
    """What Rasa's policies and slot mappings read."""
    fields = ("entity", "role", "group", "value", "start", "end")
    entities = [{key: entity[key] for key in fields if key in entity} for entity in parse["entities"]]
    selected = parse.get("response_selector", {}).get(parse["intent"]["name"])
    response = {"utter_action": selected["response"]["utter_action"]} if selected else {}
    return {"text": parse["text"], "intent": parse["intent"]["name"], "entities": entities, **response}


def test_the_conversation_of_a_real_rasa_gets_the_same_answers(reibun, http):
    """Recorded from Rasa 3.6.21 running rasa_bot/. `bot` is what it then said to the user."""
    reibun("push", HERE / "rasa_bot", "--project", "trains")
    for line in (HERE / "rasa_exchange.jsonl").read_text("utf-8").splitlines():
        turn = json.loads(line)
        response = http.post(turn["path"], json=turn["request"])
        assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
        assert acted_on(response.json()) == turn["answer"]


def test_the_token_is_the_key_for_parsing_and_for_nothing_else(http):
    hello = {"text": "/greet"}
    assert http.post("/model/parse", json=hello | KEY).is_success
    assert http.post("/model/parse", json=hello | {"token": None}, params=KEY).is_success
    assert http.post("/model/parse", json=hello, headers={"authorization": "Bearer sesame"}).is_success
    for wrong in (None, "", "wrong", 7, ["sesame"]):
        refusal(http.post("/projects/nowhere/model/parse", json=hello | {"token": wrong}), 401)
    refusal(http.post("/model/parse", content="[]"), 401)
    refusal(http.post("/extract", json=hello | KEY, params=KEY), 401)
    refusal(http.get("/projects/default/entities/model/parse", params=KEY), 401)


def test_faulty_requests_are_told_why(http):
    assert "no project" in refusal(http.post("/projects/nowhere/model/parse", json={"text": "a"} | KEY), 404)
    assert "text" in refusal(http.post("/model/parse", json=KEY), 422)
    assert "5,000" in refusal(http.post("/model/parse", json={"text": "a" * 300_000}, params=KEY), 422)
    emulating = http.post("/model/parse?emulation_mode=luis", json={"text": "a"} | KEY)
    assert "emulation_mode" in refusal(emulating, 422)


def test_an_empty_message_falls_back(http):
    assert http.post("/model/parse", json={"text": [""]} | KEY).json()["intent"]["name"] == "nlu_fallback"


@pytest.mark.parametrize("others", [[], many_examples()], ids=["small", "large"])
def test_a_role_is_known_as_long_as_an_example_has_it(http, project, others):
    def entities(text):
        parse = http.post(f"/projects/{project.project}/model/parse", json={"text": text} | KEY).json()
        return [(entity["entity"], entity.get("role")) for entity in parse["entities"]]

    if others:
        path, key = f"/projects/{project.project}/import", {"authorization": "Bearer sesame"}
        http.post(path, files={"file": ("a.jsonl", jsonl(others))}, headers=key).raise_for_status()
    project.add(example("to [York](goal)", "go"))
    assert entities("to York") == [("goal", None)]
    project.add(example("to [York](goal:city)", "go"))
    assert entities("to York") == [("city", "goal")]
    project.add(example("to [York](goal)", "go"))
    assert entities("to York") == [("goal", None)]


def span(label, text, value=None, entity=None, **fields):
    return Span(0, len(text), text, label, entity or label, text if value is None else value, 0.8, **fields)


def translated(intents, spans, examples=(), entities=None):
    result = Result("", [Intent(name, 0.9, 0, length) for name, length in intents.items()], spans, [])
    namings = Counter(naming_of(as_example(each)) for each in examples)
    return from_result(result, Vocabulary(namings, as_entities(entities or {})))


def test_several_intents_are_joined_only_as_an_example_joins_them():
    known = [example("yes, cancel", "affirm", "cancel")]
    assert translated({"cancel": 6, "affirm": 3}, [], known).intent.name == "affirm+cancel"
    assert translated({"greet": 2, "cancel": 6}, [], known).intent.name == "cancel"


def test_the_spans_of_a_request_that_is_not_acted_on_fill_no_slots():
    spans = [span("room", "A", intent=0), span("room", "B", intent=1), span("day", "Friday", intent=1)]
    parse = translated({"cancel": 30, "book": 10}, spans)
    assert [intent.name for intent in parse.intent_ranking] == ["book", "cancel"]
    assert [entity.value for entity in parse.entities] == ["B", "Friday"]
    assert len(parse.reibun.spans) == 3


def test_a_bare_answer_informs_unless_all_of_it_is_negated():
    refused = span("city", "Leeds", negated=True)
    parse = translated({}, [refused, span("city", "York")])
    assert (parse.intent.name, [entity.value for entity in parse.entities]) == ("inform", ["York"])
    parse = translated({}, [refused])
    assert (parse.intent.name, parse.entities) == ("nlu_fallback", [])


def test_a_label_is_a_role_only_where_examples_gave_it_a_type():
    spans = [span("from_city", "York", entity="city"), span("time.from", "nine", entity="time")]
    parse = translated({}, spans, [example("[Bath](from_city) at [ten](time.from:time)")])
    assert [(each.entity, each.role) for each in parse.entities] == [("from_city", None), ("time", "from")]


def test_groups_get_the_names_that_examples_give_them():
    marks = [
        {"start": at, "end": at + 1, "label": "item", "group": name} for at, name in ((0, "a"), (2, "b"))
    ]
    spans = [span("item", "tea", group=number) for number in (4, 4, 5, 6)]
    parse = translated({}, spans, [{"text": "x y", "spans": marks}])
    assert [entity.group for entity in parse.entities] == ["a", "a", "b", "3"]


def test_a_value_is_the_text_unless_the_project_asks_for_another():
    entities = {"city": {"Birmingham": ["Brum"]}, "count": {"kind": "number"}}
    entities["rasa_synonyms"] = {"vegetarian": ["veggie"]}
    spans = [span("day", "Monday", "2027-01-04"), span("city", "Brum", "Birmingham"), span("count", "two", 2)]
    parse = translated({}, [*spans, span("food", "Veggie")], entities=entities)
    assert [entity.value for entity in parse.entities] == ["Monday", "Birmingham", 2, "vegetarian"]


@pytest.mark.parametrize(
    ("payload", "intent", "confidence", "entities"),
    [
        (" /greet\n", "greet", 1, []),
        ('/inform@0.8{"city": ["York", "Bath"], "n": 2}', "inform", 0.8, ["York", "Bath", 2]),
        ('/inform {"city": York}', "inform", 1, []),
        ("/faq/wifi", "faq", 1, []),
    ],
)
def test_a_button_payload_is_taken_at_its_word(payload, intent, confidence, entities):
    parse = from_button(payload)
    assert (parse.intent.name, parse.intent.confidence) == (intent, confidence)
    assert [entity.value for entity in parse.entities] == entities


@pytest.mark.parametrize("text", ["/", "/ sorry, book a room", "/oops book a room", "and/or"])
def test_speech_with_a_slash_is_no_payload(text):
    assert from_button(text) is None
