import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun import Extractor
from reibun.errors import InvalidDataError
from reibun.evaluation import cross_validate, evaluate, score
from reibun.evaluation.page import to_html
from reibun.evaluation.report import Confusion
from reibun.evaluation.runs import split_into_folds
from reibun.results import Feature, Intent, Result, Span
from tests.markup import corpus, example


def result(marked, *intents, confidence=1.0, value=None):
    fields = example(marked)
    text, spans = fields["text"], []
    for span in fields["spans"]:
        phrase, label = text[span["start"] : span["end"]], span["label"]
        spans.append(Span(span["start"], span["end"], phrase, label, label, value or phrase, confidence))
    features = [Feature(span.label, span.value, at) for at, span in enumerate(spans)]
    return Result(text, [Intent(name, confidence, 0, len(text)) for name in intents], spans, features)


def worked_by_hand():
    return score(
        [
            (
                example("[oslo](from) to [rome](to)", "fly"),
                result("[oslo](from) to [rome](to)", "fly", confidence=0.9),
            ),
            (example("to [new york](to)", "fly"), result("to new [york](to)", "fly", confidence=0.9)),
            (
                example("[bonn](from) thanks", "fly", "thank"),
                result("[bonn](to) [thanks](to)", "fly", confidence=0.5),
            ),
            (example("hello", "greet"), result("hello")),
        ]
    )


def test_scores_match_a_table_worked_by_hand():
    report = worked_by_hand()
    assert (report.spans.precision, report.spans.recall, report.spans.f1) == (2 / 5, 2 / 4, 4 / 9)
    assert (report.intent_accuracy, report.sentence_accuracy) == (2 / 4, 1 / 4)
    assert (report.per_label["from"].precision, report.per_label["from"].recall) == (1, 1 / 2)
    assert (report.per_intent["fly"].f1, report.per_intent["greet"].f1) == (1, 0)
    assert report.intent_calibration.error == pytest.approx((2 * 0.1 + 0.5) / 3)
    assert report.span_calibration.error == pytest.approx((3 * 0.9 - 2 + 2 * 0.5) / 5)


def test_confusions_and_errors_say_what_went_wrong():
    report = worked_by_hand()
    assert report.intent_confusions == [Confusion("fly+thank", "fly", 1), Confusion("greet", "(none)", 1)]
    assert report.label_confusions == [
        Confusion("(none)", "to", 1),
        Confusion("from", "to", 1),
        Confusion("to", "to", 1),
    ]
    assert report.errors[0].differences() == ["missed [new york](to)", "extra [york](to)"]
    assert len(json.loads(json.dumps(report.to_dict()))["errors"]) == 3


def test_what_is_not_annotated_is_not_scored():
    found = result("[oslo](city) [today](date)", "fly")
    assert score([({"text": "oslo today"}, found)]).sentence_accuracy is None
    only_intents = score([({"text": "oslo today", "intents": ["fly"]}, found)])
    assert (only_intents.spans.f1, only_intents.features.f1, only_intents.sentence_accuracy) == (
        None,
        None,
        1,
    )
    only_cities = score([(example("[oslo](city) today", annotated=["city"]), found)])
    assert (only_cities.spans.f1, only_cities.features.f1, only_cities.intent_accuracy) == (1, 1, None)


def test_a_feature_needs_its_value_only_where_one_is_annotated():
    two = {"text": "two", "spans": [{"start": 0, "end": 3, "label": "count"}]}
    assert score([(two, result("[two](count)", value=2))]).features.f1 == 1
    two["spans"][0] |= {"value": 2, "features": [{"label": "form", "value": "exact"}]}
    assert score([(two, result("[two](count)", value=2.0))]).features.recall == 1 / 2
    report = score([(two, result("[two](count)", value=3))])
    assert (report.spans.f1, report.features.f1) == (1, 0)
    assert "extra count: 3" in report.errors[0].differences()


def test_expected_is_passed_on():
    answers = [example("[four](guests)", expected=["guests"]), example("[four](hour)", expected=["hour"])]
    assert evaluate(Extractor(answers), answers).spans.f1 == 1


EXAMPLES = corpus(a=[f"a {n}" for n in range(7)], b=[f"b {n}" for n in range(5)])


@given(st.permutations([*EXAMPLES, example("A 1", "a", expected=["x"])]), st.integers(2, 5))
def test_folds_keep_copies_together_and_ignore_order(examples, count):
    folds = split_into_folds(examples, count)
    assert folds == split_into_folds(examples[::-1], count)
    assert sum(map(len, folds)) == len(examples)
    assert [sum(each.text.lower() == "a 1" for each in fold) for fold in folds].count(2) == 1
    assert all({each.intents for each in fold} == {("a",), ("b",)} for fold in folds)


def test_cross_validation_never_answers_an_example_from_itself():
    unique = [example(word, word) for word in ("apple", "river", "seven", "violin")]
    report = cross_validate(Extractor, unique, 2)
    assert (report.examples, report.intent_accuracy) == (4, 0)
    with pytest.raises(InvalidDataError, match="5 folds"):
        cross_validate(Extractor, unique, 5)


def test_the_page_keeps_text_as_text_and_needs_nothing_else():
    script = "<script>alert(1)</script>"
    page = to_html(score([(example(f"[{script}](<img>)", "<b>x"), result(script, '"><i>'))]), title=script)
    assert not any(tag in page for tag in ("<script", "<img", "<i>", "<b>x", "http:", "https:"))
    assert "&lt;script&gt;" in page
    assert "<circle" in page
