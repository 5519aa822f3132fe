"""Logarithms from the bits of a float, which kernels take in a fraction of the time of a call to `log`."""

import numpy as np

from reibun.jit import inline

_FRACTION_BITS = 52
_ROOT_OF_HALF = int(np.float64(0.5**0.5).view(np.int64))
_LOG_OF_TWO = np.log(2.0)


@inline
def cost_of(chance: float) -> float:
    """Minus the logarithm, to within 1e-7. That of 0 is about 700, and so beyond any beam."""
    bits = np.float64(chance).view(np.int64)
    power = (bits - _ROOT_OF_HALF) >> _FRACTION_BITS
    near_one = np.int64(bits - (power << _FRACTION_BITS)).view(np.float64)
    ratio = (near_one - 1) / (near_one + 1)
    square = ratio * ratio
    return float(-power * _LOG_OF_TWO - ratio * (2 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7)))))


@inline
def rough_log(number: float) -> float:
    """To within 0.06, of a positive number."""
    return float(np.float32(number).view(np.int32) * 8.262958e-8 - 88.029692)
