"""Many arrays behind one pointer, since Numba takes microseconds to unpack nested tuples at each call."""

from typing import Any, Generic, TypeVar

from numba import types
from numba.experimental import structref
from numba.extending import intrinsic

from reibun.jit import kernel

_Content = TypeVar("_Content")


@structref.register
class _HeldType(types.StructRef):  # type: ignore[misc]
    pass


class Held(structref.StructRefProxy, Generic[_Content]):  # type: ignore[misc]
    """Opaque to Python. Kernels read its `content`."""

    content: _Content

    # Numba asks for this twice at each call, and its own is a property.
    _numba_type_ = structref.StructRefProxy._type


structref.define_proxy(Held, _HeldType, ["content"])


@intrinsic  # type: ignore[untyped-decorator]
def borrowed(typing: Any, held: Any) -> Any:
    """In kernels only: the content, with arrays that count no references. Python keeps `held` alive."""
    kind = held.field_dict["content"]

    def disowned(context: Any, builder: Any, kind: Any, value: Any) -> Any:
        if isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            array.meminfo, array.parent = array.meminfo.type(None), array.parent.type(None)
            return array._getvalue()
        for at, member in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
            value = builder.insert_value(
                value, disowned(context, builder, member, builder.extract_value(value, at)), at
            )
        return value

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        content = structref._Utils(context, builder, held).get_data_struct(arguments[0]).content
        return disowned(context, builder, kind, content)

    return kind(held), generate


@kernel
def hold(content: _Content) -> Held[_Content]:
    """Call it from a kernel in the content's own module. This module's cache wouldn't notice a new class."""
    held: Any = Held(content)
    return held  # type: ignore[no-any-return]
