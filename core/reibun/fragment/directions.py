"""Cosines between one word vector and thousands, estimated from a bit or two for each axis.

Whole vectors would give the same accuracy, and push everything else out of the processor's cache.
"""

from typing import NamedTuple

import numpy as np

from reibun.jit import Bytes, Floats, Longs, inline, kernel, leaf
from reibun.machine import ones_in

_BITS, _AXES = 64, 256


class Directions(NamedTuple):
    signs: Longs
    """(quarter of the axes, vector): the bits of the axes that are negative."""
    scales: Floats
    """Makes the product with a vector's signs an unbiased estimate of that with its unit vector."""


@kernel
def directions_of(vectors: Bytes) -> Directions:
    signs, scales = np.empty((_AXES // _BITS, len(vectors)), np.int64), np.empty(len(vectors), np.float32)
    for at in range(len(vectors)):
        for quarter in range(len(signs)):
            signs[quarter, at] = _bits_of(vectors[at], quarter, 0)[0]
        scales[at] = _length(vectors[at]) / _weighed_sum(vectors[at], 128)
    return Directions(signs, scales)


@leaf
def estimate_cosines(vector: Bytes, others: Directions, cosines: Floats) -> None:
    """The vector's own axes count three times where they are above its typical size."""
    length = _length(vector)
    typical = int(length / np.sqrt(_AXES))
    a, b = _bits_of(vector, 0, typical), _bits_of(vector, 1, typical)
    c, d = _bits_of(vector, 2, typical), _bits_of(vector, 3, typical)
    most = _AXES + 2 * (ones_in(a[1]) + ones_in(b[1]) + ones_in(c[1]) + ones_in(d[1]))
    scale, signs = np.float32(length / _weighed_sum(vector, typical)), others.signs
    for at in range(len(cosines)):
        against = _against(a, signs[0, at]) + _against(b, signs[1, at])
        against += _against(c, signs[2, at]) + _against(d, signs[3, at])
        cosines[at] = np.float32(np.int32(most - 2 * against)) * scale * others.scales[at]


@inline
def _against(bits: tuple[int, int], signs: int) -> int:
    """The weight of the axes whose signs differ."""
    differing = bits[0] ^ signs
    return int(ones_in(differing) + 2 * ones_in(differing & bits[1]))


@inline
def _bits_of(vector: Bytes, quarter: int, typical: int) -> tuple[int, int]:
    """Those of the axes that are negative, and of those that are large."""
    axes, negative, large = vector[quarter * _BITS : (quarter + 1) * _BITS], 0, 0
    for at in range(len(axes)):
        negative |= (axes[at] < 0) << at
        large |= (abs(axes[at]) > typical) << at
    return negative, large


@inline
def _length(vector: Bytes) -> float:
    squares = 0
    for at in range(len(vector)):
        squares += vector[at] * vector[at]
    return float(np.sqrt(squares))


@inline
def _weighed_sum(vector: Bytes, typical: int) -> int:
    summed = 1
    for at in range(len(vector)):
        summed += abs(vector[at]) * (1 + 2 * (abs(vector[at]) > typical))
    return summed
