"""Whatever the project and the input, the answer is well formed."""

import functools
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun import Extractor, InvalidRequestError
from reibun.limits import MAX_TEXT_LENGTH
from tests.core.bots import ROOMS, TABLES
from tests.markup import corpus, example

PROJECTS = {
    "empty": [],
    "one example": corpus(go=["go to [oslo](city)"]),
    "one word": corpus(go=["[oslo](city)"]),
    "only spans": [example("go to [oslo](city)"), example("on [monday](day)")],
    "only intents": [{"text": "go to oslo", "intents": ["go"]}, {"text": "stop", "intents": ["stop"]}],
    "only texts": [{"text": "go to oslo"}],
    "only declined": [example("go to oslo", intents=[])],
    "only partly labelled": [example("go to [oslo](city) on monday", annotated=["city"])],
    "only punctuation": corpus(ask=["?", "[!](mark) ?"], trail=["..."]),
    "only fillers": corpus(think=["um", "uh, [um](sound)"]),
    "overlapping": [
        {
            "text": "go to oslofjord",
            "intents": ["go", "stop"],
            "spans": [{"start": 6, "end": end, "label": label} for end, label in ((10, "city"), (15, "sea"))],
        }
    ],
    "tables": TABLES,
    "rooms": ROOMS,
}
PIECES = [
    *[
        "go",
        "to",
        "oslo",
        "on",
        "monday",
        "friday",
        "book",
        "a",
        "table",
        "for",
        "two",
        "555",
        "ham",
        "play",
        "cancel",
        "my",
        "resrvation",
        "and",
        "then",
        "no",
        "not",
    ],
    *[
        ",",
        ",",
        ".",
        "?",
        "-",
        "um",
        "sorry",
        "🙂",
        "́",
        "\x00",
        "İ",
        "ﷺ",
        "½",
        "火曜日",
        "東京",
        "の",
        "いや",
        "えーと",
        "じゃなくて",
        "以外",
        "、",
        "それから",
    ],
    *["i mean", "instead of", "scratch that", "anything but", "one moment", "no worries", "never mind"],
]
REQUESTS = st.fixed_dictionaries(
    {"explain": st.booleans()},
    optional={
        "expected": st.lists(st.sampled_from(["city", "day", "name", "go", "nonesuch"]), max_size=2),
        "allowed_intents": st.lists(st.sampled_from(["go", "book", "nonesuch"]), max_size=2),
        "entities": st.sampled_from(
            [{"city": {"to oslo": []}}, {f"list{at}": {"a": [], "um": []} for at in range(9)}]
        ),
    },
)


@functools.cache
def project(name):
    return Extractor(PROJECTS[name], language="ja" if name == "rooms" else "en")


def assert_well_formed(result, text):
    assert result.text == text
    for span in [*result.spans, *(result.withdrawn or ())]:
        assert span.text == text[span.start : span.end] != ""
        assert 0 <= span.confidence <= 1
    for span in result.spans:
        assert span.intent is None or span.intent < len(result.intents)
    for intent in result.intents:
        assert 0 <= intent.start < intent.end <= len(text)
        assert 0 <= intent.confidence <= 1
    assert {feature.span for feature in result.features} == set(range(len(result.spans)))
    json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize("name", PROJECTS)
@given(pieces=st.lists(st.sampled_from(PIECES), min_size=1, max_size=14), fields=REQUESTS)
def test_any_jumble_gets_a_well_formed_answer(name, pieces, fields):
    text = " ".join(pieces)
    result = project(name).extract(text, **fields)
    assert_well_formed(result, text)
    if "allowed_intents" in fields:
        assert {intent.name for intent in result.intents} <= set(fields["allowed_intents"])


@given(text=st.text(max_size=40), name=st.sampled_from(["tables", "rooms"]))
def test_any_characters_get_a_well_formed_answer(text, name):
    assert_well_formed(project(name).extract(text, explain=True), text)


@pytest.mark.parametrize("method", ["fragment", "sentence", "continuous", "segmented"])
@pytest.mark.parametrize("name", PROJECTS)
def test_every_method_answers_in_every_project(name, method):
    for text in ("go to rome", "...", "um"):
        assert_well_formed(project(name).extract(text, method=method, explain=True), text)


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "7 ",
        "!",
        "and ",
        "no ",
        "um ",
        "monday, no, ",
        "play yesterday and ",
        "not thai ",
        "resrvation ",
        "東",
    ],
)
def test_the_longest_input_is_answered(unit):
    text = ("book a table on " + unit * MAX_TEXT_LENGTH)[:MAX_TEXT_LENGTH]
    assert_well_formed(project("tables").extract(text), text)


def test_the_last_of_many_repairs_stands():
    result = project("tables").extract("book a table on " + "monday, no, tuesday, no, " * 10 + "friday")
    assert [span.text for span in result.spans] == ["friday"]


def test_a_longer_input_is_refused():
    with pytest.raises(InvalidRequestError, match=r"5,?000"):
        project("tables").extract("a" * (MAX_TEXT_LENGTH + 1))


def test_a_lone_surrogate_is_refused():
    with pytest.raises(InvalidRequestError, match="unicode"):
        project("tables").extract("play \ud83d purple rain")
