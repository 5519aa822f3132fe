import itertools

import pytest

from reibun import InvalidDataError
from reibun.examples import as_example, settle
from tests.markup import example


def test_identity_is_the_normalised_text_with_the_question():
    plain = as_example({"text": "Fly to Oslo"})
    assert plain.id == as_example(example("fly  to [ＯＳＬＯ](city) ", "fly")).id
    assert plain.id != as_example({"text": "fly to oslo", "expected": ["city"]}).id
    assert plain.changed(expected=["a", "b"]).id == plain.changed(expected=["b", "a", "b"]).id
    assert plain.changed(text="fly to rome").id != plain.id


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"text": " \u200b"}, "empty"),
        ({"spans": [{"start": 3, "end": 9, "label": "x"}]}, "not bytes"),
        ({"spans": [{"start": 3, "end": 3, "label": "x"}]}, "exclusive"),
        ({"spans": [{"start": 2, "end": 3, "label": "x"}]}, "white space"),
        ({"segments": [0, 7]}, "segment"),
        ({"intent": "go"}, "intent"),
        ({"text": "to \ud800"}, "text"),
    ],
)
def test_a_faulty_example_is_refused_with_its_cause(fields, message):
    with pytest.raises(InvalidDataError, match=message):
        as_example({"text": "to oslo", **fields})


def test_no_token_runs_across_the_edge_of_a_span():
    assert as_example(example("the [oslo](city)fjord")).tokens().words == ("the", "oslo", "fjord")


@pytest.mark.parametrize("fields", [{}, {"intents": [], "spans": []}])
def test_empty_and_missing_annotations_stay_apart_in_a_file(fields):
    assert as_example({"text": "hm", **fields}).to_dict() == {"text": "hm", **fields}


@pytest.mark.parametrize(
    ("rivals", "winner"),
    [
        ([example("to oslo", "fly"), example("To Oslo", "fly"), example("to [oslo](city)", "drive")], "fly"),
        ([example("to oslo", "drive"), example("to [oslo](city)", "fly")], "fly"),
    ],
)
def test_rivals_are_settled_by_majority_and_then_content_in_any_order(rivals, winner):
    first, *others = [settle(map(as_example, order)) for order in itertools.permutations(rivals)]
    assert [each.intents for each in first.values()] == [(winner,)]
    assert all(other == first for other in others)


def test_a_long_faulty_list_is_reported_once():
    with pytest.raises(InvalidDataError) as caught:
        as_example({"text": "a", "intents": [1] * 100_000})
    assert len(caught.value.faults) == 1
