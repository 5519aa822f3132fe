import numpy as np
import pytest

from reibun import Extractor, InvalidDataError, StaleBaseError
from reibun.encoder import encoder_for
from tests.core.bots import TABLES, TRIPS, many_trips
from tests.markup import example, intents

pytest.importorskip("onnxruntime")

MODEL = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def encoder():
    try:
        return encoder_for(MODEL)
    except InvalidDataError as error:
        pytest.skip(str(error))


def test_a_vector_follows_meaning_and_not_its_batch(encoder):
    shut, close, pizza = encoder.encode(["when do you shut", "what time do you close", "a pizza with ham"])
    assert shut @ close > shut @ pizza
    assert np.array_equal(encoder.encode(["when do you shut"])[0], shut)
    assert encoder.encode([]).shape == (0, len(shut))
    assert np.isfinite(encoder.encode(["word " * 1000, "🙂", ""])).all()


def test_the_encoder_joins_the_vote_and_off_topic_input_is_still_declined(encoder):
    extractor, text = Extractor(TABLES, encoder=MODEL), "what time are you closing tonight"
    assert intents(extractor.extract(text)) == ["hours"]
    assert extractor.extract(text) != Extractor(TABLES).extract(text)
    assert intents(extractor.extract("the mitochondria produce energy in cells")) == []


@pytest.mark.parametrize("examples", [[], TRIPS, many_trips()], ids=["empty", "small", "large"])
def test_edits_show_with_an_encoder(encoder, examples):
    extractor = Extractor(examples, encoder=MODEL)
    added = extractor.add(example("rent a car for the weekend", "rent"))
    assert intents(extractor.extract("rent a car for this weekend")) == ["rent"]
    extractor.remove(added.id)
    assert "rent" not in intents(extractor.extract("rent a car for this weekend"))


def test_a_folder_without_a_model_is_refused_with_advice(tmp_path):
    with pytest.raises(InvalidDataError, match="exported to ONNX"):
        Extractor(TRIPS, encoder=tmp_path)


def test_a_saved_extractor_needs_the_encoder_that_it_was_built_with(encoder, tmp_path):
    built, text = Extractor(TABLES, encoder=MODEL), "what time are you closing tonight"
    built.save(tmp_path / "base")
    assert Extractor.load(tmp_path / "base", encoder=MODEL).extract(text) == built.extract(text)
    with pytest.raises(StaleBaseError, match="encoder"):
        Extractor.load(tmp_path / "base")
