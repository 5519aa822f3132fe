"""The loss that the fits of readings and of divisions share."""

import numpy as np

from reibun.jit import Doubles, Longs


def list_loss(costs: Doubles, is_right: Doubles, sizes: Longs) -> tuple[float, Doubles]:
    """The summed log loss of choosing a right item from each run of so many, and its slope by each cost."""
    starts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    odds = np.exp(np.minimum.reduceat(costs, starts)[owners] - costs)
    whole, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts) + 1e-300
    return np.log(whole / right).sum(), odds * is_right / right[owners] - odds / whole[owners]
