from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reibun.examples import as_example
from reibun.fragment.table import ONE_DISTINCT, Table, add, discounted, get, mix, observe
from tests.core.bots import ROOMS, TABLES, TRIPS
from tests.core.fragment.models import model_of
from tests.markup import example

# Multiples of the table's size collide, and those less one run over its end.
keys = (st.integers(-(2**63), 2**63 - 1) | st.integers(-8, 8).map(lambda n: n * 1024 - n % 2)).filter(bool)


@given(st.lists(st.tuples(keys, st.integers(-3, 3), st.sampled_from([1, 1, 600, 3000])), max_size=60))
def test_the_table_counts_like_a_dict_through_collisions_and_growth(changes):
    table, plain = Table(), Counter()
    for key, change, room in changes:
        table.reserve(room)
        assert add(table.rows, key, change) == plain[key]
        plain[key] += change
    assert all(get(table.rows, key) == plain[key] for key in [*plain, 12345])


@given(st.lists(st.integers(0, 5), min_size=1), st.data())
def test_a_context_keeps_its_total_and_its_distinct_symbols(symbols, data):
    rows, taken = Table().rows, data.draw(st.integers(0, len(symbols)))
    for symbol, change in [(symbol, 1) for symbol in symbols] + [(symbol, -1) for symbol in symbols[:taken]]:
        observe(rows, 99, symbol, change)
    left = Counter(symbols[taken:])
    assert divmod(get(rows, 99), ONE_DISTINCT) == (len(left), left.total())
    counts = [get(rows, mix(99, symbol)) for symbol in range(6)]
    assert counts == [left[symbol] for symbol in range(6)]
    assert sum(discounted(count, get(rows, 99), 0.8, 1 / 6) for count in counts) == pytest.approx(1)


def counts_of(model):
    memory = model.arrays().memory
    types = np.trim_zeros(memory.types["phrases"], "b").tolist()
    table = {key: value for key, value in memory.counts[:-1].tolist() if value}
    sums = {name: memory.types[name].sum() for name in memory.types.dtype.names}
    return table, types, sums, np.trim_zeros(memory.labels["phrases"], "b").tolist()


EXTRAS = [
    *TABLES[:12],
    *ROOMS[:2],
    example("Fly to [Lima](destination:city) or [LIMA](destination:city)", "fly", "bags"),
    example("[oslo](origin:city)", expected=["origin"]),
    example("to [oslo](destination:city) now", annotated=["destination"]),
    {"text": "um, any bags", "intents": ["bags"]},
]


@settings(max_examples=10)
@given(st.permutations(EXTRAS), st.permutations(EXTRAS))
def test_taking_examples_out_in_any_order_restores_every_count(added, removed):
    model = model_of(TRIPS)
    before = counts_of(model)
    for each in added:
        model.add(as_example(each))
    assert counts_of(model) != before
    for each in removed:
        model.remove(as_example(each))
    assert counts_of(model) == before
