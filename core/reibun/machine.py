"""Things that processors do well and Numba has no words for, in LLVM's portable form."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from reibun.jit import inline

_CACHE_LINE, _MOST_PREFETCHED = 64, 1024


@intrinsic  # type: ignore[untyped-decorator]
def ones_in(typing: Any, bits: Any) -> Any:
    """In kernels only: the number of bits that are set."""
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(
        arguments[0]
    )


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def add_rows(typing: Any, sums: Any, rows: Any, factors: Any, width: Any) -> Any:
    """In kernels only: add to `sums` a row for each factor, times it. Rows hold `width` floats, a constant.

    The sums stay in vector registers, where Numba would unroll so short a loop into scalar code.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, table, scalars = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args[:3], arguments, strict=False)
        )
        vector = ir.VectorType(ir.FloatType(), width.literal_value)
        everywhere = ir.VectorType(ir.IntType(32), width.literal_value)(None)
        summed = cgutils.alloca_once_value(builder, builder.load(to.data, typ=vector, align=4))
        with cgutils.for_range(builder, scalars.nitems) as loop:
            factor = builder.load(builder.gep(scalars.data, [loop.index]))
            factor = builder.insert_element(vector(None), factor, ir.IntType(32)(0))
            start = builder.gep(table.data, [builder.mul(loop.index, loop.index.type(width.literal_value))])
            row = builder.load(start, typ=vector, align=4)
            added = builder.fmul(builder.shuffle_vector(factor, factor, everywhere), row)
            builder.store(builder.fadd(builder.load(summed), added), summed)
        builder.store(builder.load(summed), builder.bitcast(to.data, vector.as_pointer()), align=4)

    if all(each.dtype == types.float32 and each.layout == "C" for each in (sums, rows, factors)):
        return types.void(sums, rows, factors, width), generate
    return None


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_byte(typing: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        struct = context.make_array(array)(context, builder, arguments[0])
        address = cgutils.pointer_add(builder, struct.data, arguments[1])
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[ir.IntType(32)] * 3])
        for_reading, kept_close, as_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, kept_close, as_data])

    return types.void(array, types.intp), generate


@inline
def prefetch(array: Any, index: int) -> None:
    """Start to bring an item of an array into the cache, and don't wait for it."""
    _prefetch_byte(array, index * array.strides[0])


@inline
def prefetch_row(array: Any, index: int) -> None:
    """The same for an item that is longer than a line of the cache."""
    for offset in range(0, min(array.strides[0], _MOST_PREFETCHED), _CACHE_LINE):
        _prefetch_byte(array, index * array.strides[0] + offset)
