from importlib.resources import files

import pytest

from reibun import Extractor
from reibun.examples import as_example


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "well, the time is, from two o'clock for three hours, please reserve"),
        ("ja", "えーとですね時間はですね二時から三時間予約してください"),
    ],
)
def test_the_papers_sentence_is_not_stored_and_gives_its_six_features(language, text):
    folder = files("reibun_app") / "demo" / language
    extractor = Extractor.from_file(
        folder / "examples.jsonl",
        entities=folder / "entities.json",
        thesaurus=folder / "thesaurus.json",
        language=language,
    )
    assert as_example({"text": text}).id not in extractor.examples
    assert [(feature.label, feature.value) for feature in extractor.extract(text).features] == [
        ("y", "time"),
        ("time", "1400"),
        ("senseform", "time_from"),
        ("time", 3),
        ("senseform", "time_interval_of"),
        ("x", "reserving(action)"),
    ]
