"""The few processor operations that Numba does not reach by itself.

Each has a Python body that says what it does, and LLVM code that does it with whole vectors. Sums
are taken in a fixed order and products are fused as IEEE 754 lays down, so every processor gives
the same bits. A `weights` matrix is a field of a record, so that its size is known when compiling;
its rows are whole cache lines.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, overload

from projectl.kernel.state import STATE, State

LANES = 16  # floats in a cache line
TERMS = 2 * LANES
LINES_IN_REGISTERS = 6
CLIP = 5.0  # the largest input, in typical sizes
_LINE = ir.VectorType(ir.FloatType(), LANES)
_INDEX, _WORD = ir.IntType(32), ir.IntType(64)
_BY_CARD = ("decks", "whereabouts")


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def copy_table(target: State, source: State, players: int, cards: int) -> None:
    """Copy a table. What lies beyond its players and cards, and its events, may be left out."""
    for name in source.dtype.names:
        target[name] = source[name]


def named(vector: Any, layout: np.dtype) -> Any:
    """The first floats of a vector, as a record whose fields can be written."""
    return vector.view(np.uint8)[: layout.itemsize].view((np.record, layout))[0]


def normalise(inputs: Any, scales: Any) -> None:
    inputs[:] = np.clip(inputs * scales, -CLIP, CLIP)


def highest_bit(bits: int) -> int:
    return int(bits).bit_length() - 1


def weigh(out: Any, start: Any, inputs: Any, weights: Any) -> None:
    """`out = start + inputs @ weights`. Inputs that are zero cost nothing."""
    total = start.ravel()[: weights.shape[1]]
    for row in np.flatnonzero(inputs):
        total = _fused(inputs[row], weights[row], total)
    out.ravel()[:] = total


def weigh_three(sums: Any, first: Any, second: Any, third: Any, weights: Any) -> None:
    """`sums += [first, second, third] @ weights`, in little more time than one takes alone."""
    for row, inputs in zip(sums, (first, second, third), strict=True):
        weigh(row, row, inputs, weights)


def prefetch(records: Any, index: int) -> None:
    """Start to fetch a record from memory, so that several such waits overlap."""


def sum_terms(units: Any, terms: Any, others: Any) -> None:
    units[:TERMS] = terms[:TERMS] + others[:TERMS]


def add_terms(units: Any, terms: Any) -> None:
    """Add the first TERMS numbers of `terms` to those of `units`."""
    units[:TERMS] += terms[:TERMS]


def rectify(units: Any) -> None:
    """Set the first TERMS units to zero where they are negative."""
    units[:TERMS] = np.maximum(units[:TERMS], 0)


def read_out(units: Any, weights: Any) -> float:
    """The weighted sum of the positive ones among a field's units, or a row of TERMS units."""
    return _dot(np.maximum(units, 0), weights)


def add_outer(weights: Any, inputs: Any, slopes: Any) -> None:
    """`weights += outer(inputs, slopes)`: a layer's gradient."""
    for row in np.flatnonzero(inputs):
        weights[row] = _fused(inputs[row], slopes.ravel(), weights[row])


def weigh_back(out: Any, slopes: Any, inputs: Any, weights: Any) -> None:
    """`out = weights @ slopes` where the input was not zero: slopes, taken back through a layer."""
    out[:] = 0
    for row in np.flatnonzero(inputs):
        out[row] = _dot(slopes.ravel(), weights[row])


def _fused(first: Any, second: Any, addend: Any) -> Any:
    return (np.float64(first) * second + addend).astype(np.float32)


def _dot(first: Any, second: Any) -> Any:
    terms = np.zeros(LANES, np.float32)
    for lanes in zip(first.reshape(-1, LANES), second.reshape(-1, LANES), strict=True):
        terms = _fused(*lanes, terms)
    while len(terms) > 1:
        terms = terms[: len(terms) // 2] + terms[len(terms) // 2 :]
    return terms[0]


class _Floats(NamedTuple):
    """An array in LLVM code. `shape` is None unless it is a field of a record."""

    builder: Any
    data: Any
    shape: Any

    def row(self, number: Any) -> "_Floats":
        first = self.builder.mul(number, _WORD(self.shape[1]))
        return _Floats(self.builder, self.builder.gep(self.data, [first]), self.shape[1:])

    def load(self, length: int = 0) -> list[Any]:
        lines = range((length or self.shape[0]) // LANES)
        return [self.builder.load(self._line(line), align=4) for line in lines]

    def store(self, lines: list[Any]) -> None:
        for number, line in enumerate(lines):
            self.builder.store(line, self._line(number), align=4)

    def spread(self, index: Any) -> Any:
        """One element, in every lane."""
        value = self.builder.load(self.builder.gep(self.data, [index]))
        vector = self.builder.insert_element(_LINE(None), value, _INDEX(0))
        return _shuffled(self.builder, vector, [0] * LANES)

    def _line(self, number: int) -> Any:
        first = self.builder.bitcast(self.data, _LINE.as_pointer())
        return self.builder.gep(first, [_WORD(number)])


def _lowering(function: Callable[..., Any], result: Any = types.none) -> Callable[[Any], None]:
    """Makes compiled calls of `function` run the decorated LLVM code."""

    def register(generate: Any) -> None:
        @intrinsic
        def operation(_: Any, arguments: Any) -> Any:
            def unpack(context: Any, builder: Any, signature: Any, values: Any) -> Any:
                parts = cgutils.unpack_tuple(builder, values[0])
                for place, kind in enumerate(arguments):
                    if isinstance(kind, types.Array):
                        data = context.make_array(kind)(context, builder, parts[place]).data
                        parts[place] = _Floats(builder, data, getattr(kind, "shape", None))
                    elif isinstance(kind, types.Integer):
                        parts[place] = context.cast(builder, parts[place], kind, types.int64)
                value = generate(builder, *parts)
                return context.get_dummy_value() if value is None else value

            return result(arguments), unpack

        call: Any = operation
        overload(function, strict=False, jit_options={"forceinline": True})(
            lambda *_: lambda *arguments: call(arguments)
        )

    return register


def _shuffled(builder: Any, vector: Any, places: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(_INDEX, len(places)), places)
    return builder.shuffle_vector(vector, vector, order)


def _fma(builder: Any, first: Any, second: Any, addend: Any) -> Any:
    kind = ir.FunctionType(_LINE, [_LINE] * 3)
    fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fma.v{LANES}f32")
    return builder.call(fused, [first, second, addend])


def _bounded(builder: Any, line: Any, comparison: str, bound: float) -> Any:
    bounds = _LINE([bound] * LANES)
    return builder.select(builder.fcmp_ordered(comparison, line, bounds), line, bounds)


def _sum_of_products(builder: Any, first: list[Any], second: list[Any]) -> Any:
    terms = _LINE(None)
    for lines in zip(first, second, strict=True):
        terms = _fma(builder, *lines, terms)
    while (half := terms.type.count // 2) > 0:
        low, high = (list(range(start, start + half)) for start in (0, half))
        terms = builder.fadd(_shuffled(builder, terms, low), _shuffled(builder, terms, high))
    return builder.extract_element(terms, _INDEX(0))


def _nonzero_rows(builder: Any, rows: int, *inputs: _Floats) -> Iterator[Any]:
    """Yields one loop for each 64 rows, as a context that gives a row that any input uses."""
    used = [
        reduce(builder.or_, [builder.fcmp_ordered("!=", line, _LINE(None)) for line in lines])
        for lines in zip(*(each.load(rows) for each in inputs), strict=True)
    ]
    for first in range(0, len(used), 4):
        bits = _WORD(0)
        for number, line in enumerate(used[first : first + 4]):
            lanes = builder.bitcast(line, ir.IntType(LANES))
            bits = builder.or_(bits, builder.shl(builder.zext(lanes, _WORD), _WORD(LANES * number)))
        yield _each_bit(builder, bits, first * LANES)


@contextmanager
def _each_bit(builder: Any, bits: Any, offset: int) -> Iterator[Any]:
    left = cgutils.alloca_once_value(builder, bits)
    test, body, end = (builder.append_basic_block(name) for name in ("test", "body", "end"))
    builder.branch(test)
    builder.position_at_end(test)
    bits = builder.load(left)
    builder.cbranch(builder.icmp_unsigned("!=", bits, _WORD(0)), body, end)
    builder.position_at_end(body)
    builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), left)
    yield builder.add(builder.cttz(bits, ir.IntType(1)(1)), _WORD(offset))
    builder.branch(test)
    builder.position_at_end(end)


def _add_products(builder: Any, start: list[Any], inputs: _Floats, weights: _Floats) -> list[Any]:
    """A few lines at a time, so that the sums stay in registers."""
    passes, found = -(-len(start) // LINES_IN_REGISTERS), list[Any]()
    for lines in np.array_split(range(len(start)), passes):
        sums = [cgutils.alloca_once_value(builder, start[line]) for line in lines]
        for loop in _nonzero_rows(builder, weights.shape[0], inputs):
            with loop as row:
                value, terms = inputs.spread(row), weights.row(row).load()
                for total, line in zip(sums, lines, strict=True):
                    builder.store(_fma(builder, value, terms[line], builder.load(total)), total)
        found += map(builder.load, sums)
    return found


@intrinsic
def _as_record(_: Any, vector: Any, layout: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(vector)(context, builder, values[0]).data
        return builder.bitcast(data, context.get_value_type(layout.dtype))

    return layout.dtype(vector, layout), generate


@overload(named, strict=False, jit_options={"forceinline": True})
def _named(vector: Any, layout: Any) -> Any:
    # Numba's stubs count the typing context among an intrinsic's arguments.
    return lambda vector, layout: _as_record(vector, layout)  # type: ignore[call-arg]


@_lowering(count_bits, types.int64)
def _count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_lowering(highest_bit, types.int64)
def _highest_bit(builder: Any, bits: Any) -> Any:
    return builder.sub(_WORD(63), builder.ctlz(bits, ir.IntType(1)(0)))


@_lowering(copy_table)
def _copy_table(builder: Any, target: Any, source: Any, players: Any, cards: Any) -> None:
    def copy(offset: int, count: Any, size: int = 1) -> None:
        ends = [
            builder.gep(builder.bitcast(table, cgutils.voidptr_t), [_WORD(offset)])
            for table in (target, source)
        ]
        cgutils.raw_memcpy(builder, ends[0], ends[1], count, size)

    copied = 0
    for name, (kind, offset) in (STATE.fields or {}).items():  # type: ignore[misc]
        if name in ("players", "events", *_BY_CARD):
            copy(copied, _WORD(offset - copied))
            copied, size = offset + kind.itemsize, kind.base.itemsize
            if name == "players":
                copy(offset, players, size)
            for first in range(offset, copied, kind.shape[-1] * size) if name in _BY_CARD else ():
                copy(first, cards, size)
                copy(first + (kind.shape[-1] - 1) * size, _WORD(size))  # UNKNOWN's entry
    copy(copied, _WORD(STATE.itemsize - copied))


@_lowering(normalise)
def _normalise(builder: Any, inputs: _Floats, scales: _Floats) -> None:
    lines = map(builder.fmul, inputs.load(), scales.load(inputs.shape[0]))
    inputs.store([_bounded(builder, _bounded(builder, x, "<", CLIP), ">", -CLIP) for x in lines])


@_lowering(weigh)
def _weigh(builder: Any, out: _Floats, start: _Floats, inputs: _Floats, weights: _Floats) -> None:
    out.store(_add_products(builder, start.load(weights.shape[1]), inputs, weights))


@_lowering(weigh_three)
def _weigh_three(builder: Any, sums: _Floats, *others: _Floats) -> None:
    *inputs, weights = others
    rows = [sums.row(_WORD(number)) for number in range(len(inputs))]
    totals = [[cgutils.alloca_once_value(builder, line) for line in row.load()] for row in rows]
    for loop in _nonzero_rows(builder, weights.shape[0], *inputs):
        with loop as row:
            terms = weights.row(row).load()
            for each, lines in zip(inputs, totals, strict=True):
                value = each.spread(row)
                for total, term in zip(lines, terms, strict=True):
                    builder.store(_fma(builder, value, term, builder.load(total)), total)
    for row, lines in zip(rows, totals, strict=True):
        row.store(list(map(builder.load, lines)))


@_lowering(prefetch)
def _prefetch(builder: Any, records: _Floats, index: Any) -> None:
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INDEX, _INDEX, _INDEX])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    address = builder.bitcast(builder.gep(records.data, [index]), cgutils.voidptr_t)
    builder.call(hint, [address, _INDEX(0), _INDEX(3), _INDEX(1)])  # data, to be read and kept


@_lowering(sum_terms)
def _sum_terms(builder: Any, units: _Floats, terms: _Floats, others: _Floats) -> None:
    units.store(list(map(builder.fadd, terms.load(TERMS), others.load(TERMS))))


@_lowering(add_terms)
def _add_terms(builder: Any, units: _Floats, terms: _Floats) -> None:
    units.store(list(map(builder.fadd, units.load(TERMS), terms.load(TERMS))))


@_lowering(rectify)
def _rectify(builder: Any, units: _Floats) -> None:
    units.store([_bounded(builder, line, ">", 0.0) for line in units.load(TERMS)])


@_lowering(read_out, types.float32)
def _read_out(builder: Any, units: _Floats, weights: _Floats) -> Any:
    length = units.shape[0] if units.shape else TERMS
    positive = [_bounded(builder, line, ">", 0.0) for line in units.load(length)]
    return _sum_of_products(builder, positive, weights.load(length))


@_lowering(add_outer)
def _add_outer(builder: Any, weights: _Floats, inputs: _Floats, slopes: _Floats) -> None:
    rows, width = weights.shape
    lines = slopes.load(width)
    for loop in _nonzero_rows(builder, rows, inputs):
        with loop as row:
            value, sums = inputs.spread(row), weights.row(row)
            sums.store(
                [_fma(builder, value, *pair) for pair in zip(lines, sums.load(), strict=True)]
            )


@_lowering(weigh_back)
def _weigh_back(builder: Any, out: Any, slopes: Any, inputs: _Floats, weights: _Floats) -> None:
    rows, width = weights.shape
    lines = slopes.load(width)
    out.store([_LINE(None)] * (rows // LANES))
    for loop in _nonzero_rows(builder, rows, inputs):
        with loop as row:
            total = _sum_of_products(builder, lines, weights.row(row).load())
            builder.store(total, builder.gep(out.data, [row]))
