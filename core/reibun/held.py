"""Many arrays behind one pointer, since Numba takes microseconds to unpack nested tuples at each call."""

from typing import Any, Generic, TypeVar

from numba import types
from numba.experimental import structref

from reibun.jit import kernel

_Content = TypeVar("_Content")


@structref.register
class _HeldType(types.StructRef):  # type: ignore[misc]
    pass


class Held(structref.StructRefProxy, Generic[_Content]):  # type: ignore[misc]
    """Opaque to Python. Kernels read its `content`."""

    content: _Content


structref.define_proxy(Held, _HeldType, ["content"])


@kernel
def hold(content: _Content) -> Held[_Content]:
    held: Any = Held(content)
    return held  # type: ignore[no-any-return]
