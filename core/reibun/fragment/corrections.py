"""What a unit of each trait adds to the cost of a reading, and the chances that the corrected costs give."""

from typing import NamedTuple

import numpy as np

from reibun.fragment.traits import Traits
from reibun.jit import Doubles, Floats, Ints, inline, kernel, leaf
from reibun.machine import prefetch


class Corrections(NamedTuple):
    span_layer: Floats
    measures: Floats
    details: Floats
    calibration: Doubles


@inline
def chance_of_mark(traits: Traits, chances: Doubles, mark: int) -> float:
    """The chance of all the readings that hold a span."""
    chance = 0.0
    for reading in range(len(chances)):
        chance += chances[reading] * traits.holds[reading, mark]
    return chance


@kernel
def corrected_costs(corrections: Corrections, traits: Traits) -> Doubles:
    costs = np.empty(len(traits.holds))
    _correct(corrections, traits, costs)
    return costs


@leaf
def _correct(corrections: Corrections, traits: Traits, costs: Doubles) -> None:
    count, marks = traits.holds.shape
    for details in traits.details[:marks]:
        for detail in details:
            if detail == 0:
                break
            prefetch(corrections.details, detail & (len(corrections.details) - 1))
    for reading in range(count):
        summed, measures = np.float32(0), traits.measures[reading]
        for measure in range(len(measures)):
            summed += corrections.measures[measure] * measures[measure]
        costs[reading] = summed + _cost_of_details(corrections.details, traits.details[marks + reading])
    for mark in range(marks):
        cost = _cost_of_details(corrections.details, traits.details[mark])
        for reading in range(count):
            costs[reading] += cost * traits.holds[reading, mark]


@inline
def _cost_of_details(weights: Floats, details: Ints) -> float:
    cost = 0.0
    for detail in details:
        if detail == 0:
            break
        cost += weights[detail & (len(weights) - 1)]
    return cost


@kernel
def chances_of(costs: Doubles) -> Doubles:
    chances, least, summed = np.empty(len(costs)), costs.min(), 0.0
    for at in range(len(costs)):
        chances[at] = np.exp(least - costs[at])
        summed += chances[at]
    for at in range(len(costs)):
        chances[at] /= summed
    return chances
