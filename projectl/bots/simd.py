"""The few processor operations that Numba does not reach by itself.

Each has a Python body that says what it does, and LLVM code that does it with whole vectors.
Sums are taken in a fixed order, so every processor gives the same bits.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from projectl.kernel.state import STATE, State

WIDTH = 32  # units in one block of a layer
_BLOCK = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def copy_table(target: State, source: State) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


def weigh(out: Any, start: Any, inputs: Any, weights: Any) -> None:
    """`out = start + inputs @ weights`, for an even number of inputs and WIDTH outputs."""
    even, odd = start.copy(), np.zeros_like(start)
    for row in range(0, len(weights), 2):
        even += inputs[row] * weights[row]
        odd += inputs[row + 1] * weights[row + 1]
    out[:] = even + odd


def read_out(units: Any, weights: Any) -> float:
    """The weighted sum of those of WIDTH units that are positive."""
    terms = np.maximum(units, 0) * weights
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return terms[0]


def _lowering(function: Callable[..., Any], result: Any) -> Callable[[Any], None]:
    """Makes compiled calls of `function` run the decorated LLVM code."""

    def register(generate: Any) -> None:
        @intrinsic
        def operation(_: Any, arguments: Any) -> Any:
            def unpack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                parts = [
                    context.make_array(kind)(context, builder, value)
                    if isinstance(kind, types.Array)
                    else value
                    for kind, value in zip(
                        arguments, cgutils.unpack_tuple(builder, values[0]), strict=True
                    )
                ]
                value = generate(builder, *parts)
                return context.get_dummy_value() if value is None else value

            return result(arguments), unpack

        call: Any = operation
        overload(function, strict=False, jit_options={"forceinline": True})(
            lambda *_: lambda *arguments: call(arguments)
        )

    return register


def _block(builder: Any, array: Any, row: Any = None) -> Any:
    first = builder.bitcast(array.data, _BLOCK.as_pointer())
    return first if row is None else builder.gep(first, [row])


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(places)), places)
    return builder.shuffle_vector(vector, vector, order)


@_lowering(count_bits, types.int64)
def _count_bits(builder: Any, bits: Any) -> Any:
    count = builder.ctpop(bits)
    return count if count.type.width == 64 else builder.zext(count, ir.IntType(64))


@_lowering(copy_table, types.none)
def _copy_table(builder: Any, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, cgutils.intp_t(STATE.itemsize), 1)


@_lowering(weigh, types.none)
def _weigh(builder: Any, out: Any, start: Any, inputs: Any, weights: Any) -> None:
    sums = [
        cgutils.alloca_once_value(builder, first)
        for first in (builder.load(_block(builder, start), align=4), _BLOCK(None))
    ]
    rows = builder.extract_value(weights.shape, 0)
    with cgutils.for_range_slice(builder, rows.type(0), rows, rows.type(2)) as (even, _):
        for offset, total in enumerate(sums):
            row = builder.add(even, rows.type(offset))
            value = builder.load(builder.gep(inputs.data, [row]))
            spread = _shuffled(
                builder, builder.insert_element(_BLOCK(None), value, _INDEX(0)), [0] * WIDTH
            )
            term = builder.fmul(spread, builder.load(_block(builder, weights, row), align=4))
            builder.store(builder.fadd(builder.load(total), term), total)
    builder.store(builder.fadd(*map(builder.load, sums)), _block(builder, out), align=4)


@_lowering(read_out, types.float32)
def _read_out(builder: Any, units: Any, weights: Any) -> Any:
    values = builder.load(_block(builder, units), align=4)
    positive = builder.select(builder.fcmp_ordered(">", values, _BLOCK(None)), values, _BLOCK(None))
    terms = builder.fmul(positive, builder.load(_block(builder, weights), align=4))
    while (half := terms.type.count // 2) > 0:
        low, high = (list(range(first, first + half)) for first in (0, half))
        terms = builder.fadd(_shuffled(builder, terms, low), _shuffled(builder, terms, high))
    return builder.extract_element(terms, _INDEX(0))
