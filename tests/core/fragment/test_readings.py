import pytest
from hypothesis import given
from hypothesis import strategies as st

from reibun.fragment.lattice import (
    FINISH,
    MATCH,
    PHRASE,
    WIDTH,
    Move,
    close_position,
    final_node,
    new_lattice,
    offer,
)
from reibun.fragment.readings import MOST_READINGS, best_readings

WORD = -1
MARGIN = 16.0
costs = st.integers(0, 40).map(lambda quarters: quarters / 4)


def lattice_of(count, moves):
    """`moves` maps (first, last, a label or WORD) to a cost. A state is the last thing emitted."""
    lattice = new_lattice(count, 1000.0, WIDTH, 0, 0)
    for (first, last, label), cost in sorted(
        {**moves, (count, count + 1, WORD): 0.0}.items(), key=lambda m: m[0][1]
    ):
        close_position(lattice, first)
        kind = FINISH if last > count else MATCH if label == WORD else PHRASE
        for origin in range(first * WIDTH, first * WIDTH + lattice.positions[first]["nodes"]):
            offer(lattice, origin, last, 0, label, 0, Move(kind, cost, label, 0, 0.0, False))
    return lattice


def readings_of(lattice):
    readings, found = best_readings(lattice, MARGIN), []
    for cost, head in zip(readings.costs, readings.heads, strict=True):
        link, spans = readings.links[head], []
        while link["next"] >= 0:
            arc, link = lattice.arcs[link["arc"]], readings.links[link["next"]]
            if arc["move"] == PHRASE:
                spans.append((arc["origin"] // WIDTH, link["node"] // WIDTH, arc["what"]))
        found.append((tuple(spans), cost))
    return found


def every_reading(count, moves, at=0):
    if at == count:
        yield (), 0.0
    for (first, last, label), cost in moves.items():
        for spans, rest in every_reading(count, moves, last) if first == at else ():
            yield ((first, last, label),) * (label != WORD) + spans, cost + rest


def test_readings_worked_by_hand():
    # "to new york": three words, a city of two words or of one, or a state.
    moves = {
        (0, 1, WORD): 1.0,
        (1, 2, WORD): 4.0,
        (2, 3, WORD): 6.0,
        (1, 3, 0): 3.0,
        (1, 3, 1): 5.0,
        (2, 3, 0): 2.0,
    }
    lattice = lattice_of(3, moves)
    assert [lattice.nodes[at * WIDTH]["cost"] for at in range(4)] == [0, 1, 5, 4]
    assert lattice.nodes[final_node(lattice)]["cost"] == 4
    assert readings_of(lattice) == [(((1, 3, 0),), 4), (((1, 3, 1),), 6), (((2, 3, 0),), 7), ((), 11)]


@given(st.integers(1, 5), st.data())
def test_the_best_readings_are_the_cheapest_of_all_segmentations(count, data):
    phrases = [(first, last, label) for last in range(count + 1) for first in range(last) for label in (0, 1)]
    moves = {(at, at + 1, WORD): data.draw(costs) for at in range(count)}
    moves |= data.draw(st.dictionaries(st.sampled_from(phrases), costs))
    every = dict(every_reading(count, moves))
    wanted = sorted(cost for cost in every.values() if cost < min(every.values()) + MARGIN)[:MOST_READINGS]
    found = readings_of(lattice_of(count, moves))
    assert [cost for _, cost in found] == pytest.approx(wanted, abs=1e-6)
    assert [every[spans] for spans in dict(found)] == pytest.approx(wanted, abs=1e-6)
