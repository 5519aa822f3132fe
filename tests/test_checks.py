from reibun import Extractor
from reibun.checks import check_examples
from tests.markup import corpus, example

CITIES = ["oslo", "rome", "bonn", "lima", "kyoto", "paris", "leeds", "cairo", "delhi", "perth"]
CLEAN = corpus(
    fly=[f"{verb} a flight to [{city}](city)" for city in CITIES for verb in ("book", "find")],
    weather=[f"what is the {what} in [{city}](city)" for city in CITIES for what in ("weather", "forecast")],
)


def found(examples, kind, build=None):
    return [finding for finding in check_examples(examples, build) if finding.kind == kind]


def test_a_consistent_corpus_has_no_findings():
    assert check_examples([*CLEAN, *CLEAN], Extractor) == []


def test_a_conflict_shows_the_annotation_that_is_used_first():
    (finding,) = found([example("Hi", "bye"), example("hi", "greet"), example("hi", "greet")], "conflict")
    assert [each.annotation for each in finding.examples] == ["hi  -> greet", "Hi  -> bye"]


def test_a_phrase_left_unmarked_in_a_like_place_is_found():
    (finding,) = found([*CLEAN, example("get me to oslo", "fly")], "unmarked")
    assert "'oslo' is marked as city" in finding.message
    assert finding.examples[-1].text == "get me to oslo"


def test_a_phrase_that_was_not_looked_for_or_means_something_else_is_no_finding():
    others = [
        {"text": "get me to oslo", "intents": ["fly"]},
        example("get me to rome", "fly", annotated=["date"]),
        example("cook lima beans", "recipe"),
    ]
    assert found([*CLEAN, *others], "unmarked") == []


def test_intents_with_the_same_wording_are_found():
    twins = [example(f"cancel order {number}", "cancel" if number % 2 else "undo") for number in range(20)]
    (finding,) = found([*CLEAN, *twins], "similar_intents", Extractor)
    assert finding.message.startswith("cancel and undo")


def test_a_label_that_a_phrase_has_only_once_is_found():
    (finding,) = found([*CLEAN, example("find me a flight to [oslo](day)", "fly")], "contradicted", Extractor)
    assert "read 'oslo' as city" in finding.message


def test_an_example_under_the_wrong_intent_is_found():
    wrong = example("book a flight to [quito](city)", "weather")
    (finding,) = found([*CLEAN, wrong], "contradicted", Extractor)
    assert (finding.examples[0].text, "as fly" in finding.message) == (wrong["text"], True)
