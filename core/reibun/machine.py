"""Two things that processors do well and Numba has no words for, in LLVM's portable form."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def byte_product(typing: Any, unsigned: Any, signed: Any, length: Any) -> Any:
    """In kernels only: the exact product of the first `length`, a constant, of two contiguous arrays.

    LLVM turns this form into the processor's instructions for byte products, where it has them.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), length.literal_value) for bits in (8, 32))
        one, other = (
            builder.load(context.make_array(kind)(context, builder, array).data, typ=narrow, align=1)
            for kind, array in zip(signature.args[:2], arguments, strict=False)
        )
        name = f"llvm.vector.reduce.add.v{length.literal_value}i32"
        summed = cgutils.get_or_insert_function(builder.module, ir.FunctionType(ir.IntType(32), [wide]), name)
        return builder.call(summed, [builder.mul(builder.zext(one, wide), builder.sext(other, wide))])

    return types.int32(unsigned, signed, length), generate


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """In kernels only: start to bring an item or a row of an array into the cache, and don't wait for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        struct = context.make_array(array)(context, builder, arguments[0])
        offset = context.cast(builder, arguments[1], index, types.intp)
        address = cgutils.pointer_add(
            builder, struct.data, builder.mul(offset, builder.extract_value(struct.strides, 0))
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[ir.IntType(32)] * 3])
        for_reading, kept_close, as_data = (ir.IntType(32)(flag) for flag in (0, 3, 1))
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, kept_close, as_data])

    return types.void(array, index), generate
