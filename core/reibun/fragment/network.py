"""A network with one hidden layer, small enough to run in a fraction of a microsecond."""

from typing import NamedTuple

import numpy as np

from reibun.jit import Floats, inline, kernel
from reibun.machine import add_rows

UNITS = 32


class Network(NamedTuple):
    hidden: Floats
    """(input, unit). The last row is the bias."""
    output: Floats
    """(output, unit). The last column is the bias."""


@inline
def activate(hidden: Floats, inputs: Floats, levels: Floats) -> None:
    for unit in range(len(levels)):
        levels[unit] = hidden[len(hidden) - 1, unit]
    add_rows(levels, hidden, inputs, UNITS)
    for unit in range(len(levels)):
        levels[unit] = max(levels[unit], np.float32(0))


@inline
def output_of(network: Network, levels: Floats, output: int) -> float:
    weights = network.output[output]
    summed = weights[UNITS]
    for unit in range(UNITS):
        summed += levels[unit] * weights[unit]
    return float(summed)


def chance_of(network: Network, inputs: tuple[float, ...]) -> float:
    """By the first output, as log odds."""
    return _chance_of(network, np.array(inputs, np.float32))


@kernel
def _chance_of(network: Network, inputs: Floats) -> float:
    levels = np.empty(UNITS, np.float32)
    activate(network.hidden, inputs, levels)
    return float(1 / (1 + np.exp(-output_of(network, levels, 0))))
