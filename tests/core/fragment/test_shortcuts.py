"""Each quick way to compute something, against the plain one."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun import Extractor
from reibun.examples import as_example
from reibun.fragment import vocabulary
from reibun.fragment.directions import directions_of, estimate_cosines
from reibun.fragment.logarithms import cost_of, rough_log
from reibun.fragment.neighbours import as_one_word
from reibun.fragment.network import UNITS, activate
from reibun.tokens import words_of
from tests.core.bots import TRIPS
from tests.core.fragment.models import model_of
from tests.markup import example


@given(st.floats(1e-300, 1e6))
def test_a_cost_is_minus_the_logarithm(chance):
    assert cost_of(chance) == pytest.approx(-math.log(chance), abs=1e-7)


@given(st.floats(1e-30, 1e30))
def test_a_rough_logarithm_is_close(number):
    assert rough_log(number) == pytest.approx(math.log(number), abs=0.061)


@given(st.integers(0, 2**32 - 1))
def test_cosines_are_estimated_closely_and_without_bias(seed):
    chance = np.random.default_rng(seed)
    vectors = chance.normal(0, 25, (300, 256)) + chance.uniform(-1, 1, (300, 1)) * chance.normal(0, 25, 256)
    vectors, estimates = vectors.clip(-127, 127).astype(np.int8), np.empty(300, np.float32)
    estimate_cosines(vectors[0], directions_of(vectors), estimates)
    units = vectors / np.linalg.norm(vectors.astype(float), axis=1, keepdims=True)
    errors = estimates - units @ units[0]
    assert abs(errors.mean()) < 0.02
    assert errors.std() < 0.08


@given(st.integers(0, 2**32 - 1), st.integers(1, 70))
def test_a_layer_gives_the_rectified_product(seed, count):
    chance = np.random.default_rng(seed)
    hidden, inputs = (chance.normal(size=shape).astype(np.float32) for shape in ((count + 1, UNITS), count))
    activate(hidden, inputs, levels := np.empty(UNITS, np.float32))
    assert levels == pytest.approx(np.maximum(inputs @ hidden[:-1] + hidden[-1], 0), abs=1e-4)


def test_answers_stay_the_same_when_the_room_for_likenesses_runs_out(monkeypatch):
    texts = [
        f"fly from {one} to {other}" for one in ("lagos", "quito", "hanoi") for other in ("bern", "accra")
    ]
    wanted = list(map(Extractor(TRIPS).extract, texts))
    monkeypatch.setattr(vocabulary, "MAX_TEXT_LENGTH", 20)
    monkeypatch.setattr(vocabulary, "_MOST_LIKENESSES", 0)
    assert list(map(Extractor(TRIPS).extract, texts)) == wanted


def test_labels_that_share_a_bit_are_told_apart():
    examples = [
        example(f"set dial {chr(0x4E00 + n)} to [mode{n}x](kind{chr(0x4E00 + n)})", f"i{n}")
        for n in range(130)
    ]
    extractor = Extractor(examples)
    for n in (0, 64, 128):
        (span,) = extractor.extract(f"please set dial {chr(0x4E00 + n)} to mode{n}x").spans
        assert span.label == f"kind{chr(0x4E00 + n)}"


sentences = st.lists(
    st.sampled_from(["new", "castle", "newcastle", "don't", "up", "7", "café"]), min_size=1, max_size=4
)


@given(st.sets(sentences.map(" ".join), min_size=1, max_size=5), st.sets(sentences.map(" ".join)), st.data())
def test_neighbours_are_found_by_their_joined_form_through_edits(base, added, data):
    model, removed = (
        model_of([example(text, "a") for text in base]),
        data.draw(st.sets(st.sampled_from(sorted(base)))),
    )
    for text in sorted(added - base):
        model.add(as_example(example(text, "a")))
    for text in sorted(removed):
        model.remove(as_example(example(text, "a")))
    left = map(words_of, (base | added) - removed)
    pairs = {pair for each in left for pair in itertools.pairwise(each)}
    for word in ("newcastle", "castlenew", "dont", "caféup", "newnew"):
        assert model.stand_ins._pairs.written_as(word) == sorted(p for p in pairs if as_one_word(p) == word)
