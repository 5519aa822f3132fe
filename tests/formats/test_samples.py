"""Real files of other tools, which are kept beside the checkout."""

import pytest

from reibun import formats
from reibun.evaluation import evaluate

# The format, and the numbers of examples, intents and spans.
SAMPLES = {
    "rasa_yaml/financial-demo-nlu.yml": ("rasa-yaml", 578, 17, 258),
    "rasa_yaml/demo-rasa-composite-entities.yml": ("rasa-yaml", 29, 4, 27),
    "rasa_json/demo-rasa.json": ("rasa-json", 42, 4, 14),
    "rasa_json/demo-rasa_zh.json": ("rasa-json", 42, 5, 9),
    "snips/flights_dataset.json": ("snips", 8, 2, 16),
    "snips/beverage_dataset.json": ("snips", 7, 1, 10),
    "conll/crossner-music-train.txt": ("conll", 100, 0, 648),
    "conll/snips-dev": ("conll", 700, 7, 1794),
    "massive/en-US-excerpt.jsonl": ("massive", 10, 9, 14),
    "massive/de-DE-one-record.jsonl": ("massive", 1, 1, 2),
    "dialogflow/BikeShopAgent.zip": ("dialogflow", 13, 4, 7),
    "alexa/colorpicker-en-US.json": ("alexa", 11, 2, 2),
    "luis/FlightBooking.json": ("luis", 13, 2, 14),
    "luis/pizza-tutorial-with-entities.json": ("luis", 18, 3, 16),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_imports_whole(shared, name):
    dataset = formats.read_path(shared / "formats" / name, keep_repeats=True)
    intents = {intent for example in dataset.examples for intent in example.intents or ()}
    spans = sum(len(example.spans) for example in dataset.examples)
    assert (dataset.format, len(dataset.examples), len(intents), spans) == SAMPLES[name]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_imported_example_extracts_as_annotated(shared, name):
    from reibun import Extractor

    dataset = formats.read_path(shared / "formats" / name)
    extractor = Extractor(dataset.examples, entities=dataset.entities, settings=dataset.settings_with())
    report = evaluate(extractor, dataset.examples)
    assert (report.errors, report.sentence_accuracy) == ([], 1)


@pytest.mark.parametrize(("name", "roots", "words"), [("hcrt.ttl", 26, 26), ("milk.out.ttl", 2, 3)])
def test_a_skos_sample_imports_whole(shared, name, roots, words):
    thesaurus = formats.read_path(shared / "formats/skos" / name).thesaurus
    assert (len(thesaurus.to_tree()), thesaurus.word_count) == (roots, words)
