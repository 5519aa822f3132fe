from importlib.resources import files

import pytest

from reibun import Extractor
from reibun.examples import as_example


def demo(language):
    folder = files("reibun_app") / "demo" / language
    return Extractor.from_file(
        folder / "examples.jsonl",
        entities=folder / "entities.json",
        thesaurus=folder / "thesaurus.json",
        language=language,
    )


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "well, the time is, from two o'clock for three hours, please reserve"),
        ("ja", "えーとですね時間はですね二時から三時間予約してください"),
    ],
)
def test_the_papers_sentence_is_not_stored_and_gives_its_six_features(language, text):
    extractor = demo(language)
    assert as_example({"text": text}).id not in extractor.examples
    assert [(feature.label, feature.value) for feature in extractor.extract(text).features] == [
        ("y", "time"),
        ("time", "1400"),
        ("senseform", "time_from"),
        ("time", 3),
        ("senseform", "time_interval_of"),
        ("x", "reserving(action)"),
    ]


def test_a_negated_verb_is_no_request_where_verbs_are_spans():
    extractor = demo("en")
    assert extractor.extract("don't cancel my booking").intents == []
    assert [intent.name for intent in extractor.extract("we don't need room B after all").intents] == [
        "cancel"
    ]


def test_a_repair_keeps_the_label_of_what_it_replaces():
    result = demo("en").extract("book room A at seven pm, no, eight")
    assert [span.text for span in result.spans if span.label == "time"] == ["eight"]
