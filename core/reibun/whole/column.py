"""An array that grows at its end."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

_Scalar = TypeVar("_Scalar", bound=np.generic)


class Column(Generic[_Scalar]):
    """Appending takes constant time on average."""

    def __init__(self, scalar: type[_Scalar], *row_shape: int) -> None:
        self._room: NDArray[_Scalar] = np.empty((0, *row_shape), scalar)
        self.filled = self._room

    def __getstate__(self) -> dict[str, Any]:
        return {"_room": self.filled, "filled": self.filled}

    def extend(self, rows: Sequence[Any] | NDArray[_Scalar]) -> None:
        if len(rows) == 0:
            return
        start, end = len(self.filled), len(self.filled) + len(rows)
        if end > len(self._room):
            self._room = np.empty((end + end // 2, *self._room.shape[1:]), self._room.dtype)
            self._room[:start] = self.filled
        self._room[start:end] = rows
        self.filled = self._room[:end]
