"""What the kernel finds in a passage."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WITHDRAWN = -1
"""The reading of the steps that the step after them takes back."""


class PathStep(NamedTuple):
    """One move of a path. Positions count the words of the passage."""

    reading: int
    move: int
    first: int
    last: int
    what: int
    source: int
    cost: float
    deleted: bool
    confidence: float
    correction: float


class Candidate(NamedTuple):
    """An intent that was searched."""

    group: int
    vote: float
    """With the request's leanings."""
    cost: float


class Finding(NamedTuple):
    """The best of the candidates."""

    group: int
    vote: float
    cost: float
    is_disfluent: bool
    unseen: float
    new_phrases: float
    """Shares of what the words say: that the intent's examples lack, and that is in new phrases."""
    second_vote: float
    """The second highest of all votes."""
    right: float
    wrong: float
    off_topic: float
    """The odds that the intent is right, that it is wrong, and that the input is off-topic if half were."""


class Workings(NamedTuple):
    """What few requests need, and is costly to hand to Python."""

    candidates: NDArray[Any]
    votes: NDArray[np.float32]
    evidence: NDArray[np.float32]


STEP, CANDIDATE = (np.dtype(list(kind.__annotations__.items()), align=True) for kind in (PathStep, Candidate))
