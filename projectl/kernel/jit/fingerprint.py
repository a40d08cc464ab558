"""A hash of everything that goes into a compiled function.

Numba freezes the value of each global that a function names. So the hash covers the function's
code, those values wherever they were defined, and the same for every function that it calls.
Comments, line numbers, paths and unrelated code are left out: changing them recompiles nothing.
"""

import hashlib
import sys
from collections.abc import Iterator
from enum import Enum, EnumMeta
from functools import cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

PACKAGE = __name__.partition(".")[0]


@cache
def fingerprint(function: Any) -> str:
    digests, waiting = {}, [function]
    while waiting:
        if (part := waiting.pop()) not in digests:
            digests[part], needed = _own_digest(part)
            waiting += needed
    return hashlib.sha256(b"".join(sorted(digests.values()))).hexdigest()


@cache
def _own_digest(part: Any) -> tuple[bytes, list[Any]]:
    """The hash of one function or module, and the others that it needs."""
    needed: list[Any] = []
    if isinstance(part, ModuleType):
        names = [name for name in vars(part) if not name.startswith("__")]
        source = Path(str(part.__file__)).read_text(encoding="utf-8")
        content = [source, *((name, vars(part)[name]) for name in names if name in source)]
    else:
        names = sorted(set(_names_in(part.__code__)))
        cells = [cell.cell_contents for cell in part.__closure__ or ()]
        content = [part.__module__, part.__qualname__, part.__code__, part.__defaults__, *cells]
        content += _named(part.__globals__, names, set())
    return hashlib.sha256(repr(_plain(tuple(content), needed)).encode()).digest(), needed


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _named(namespace: dict[str, Any], names: list[str], seen: set[Any]) -> Iterator[Any]:
    """The values that these names may stand for, also after a module's name and a dot."""
    for name in filter(namespace.__contains__, names):
        value = namespace[name]
        yield name, value
        if isinstance(value, ModuleType) and _is_ours(value.__name__) and value not in seen:
            yield from _named(vars(value), names, seen | {value})


def _is_ours(module: str | None) -> bool:
    return str(module).partition(".")[0] == PACKAGE


def _plain(value: Any, needed: list[Any]) -> Any:
    """A form of the value whose `repr` is complete, and the same in every process."""
    match value:
        case Enum():
            return _plain(type(value), needed), value.name
        case EnumMeta():
            members: Any = value.__members__
            return value.__name__, [(name, member.value) for name, member in members.items()]
        case np.ndarray() | np.generic():
            return str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()
        case None | int() | float() | complex() | str() | bytes() | range() | np.dtype():
            return value
        case tuple():
            return getattr(value, "_fields", ()), [_plain(item, needed) for item in value]
        case frozenset():
            return sorted(map(repr, value))
        case CodeType():
            shape = value.co_argcount, value.co_varnames, value.co_names, value.co_exceptiontable
            return value.co_code, shape, _plain(value.co_consts, needed)
        case ModuleType():
            return value.__name__
        case type():
            return value.__qualname__, getattr(value, "_fields", ())
    if hasattr(value, "py_func"):
        needed.append(value.py_func)
    elif callable(value) and _is_ours(getattr(value, "__module__", None)):
        # Compiled code reaches a plain function through an overload, which its module registers.
        needed.append(sys.modules[value.__module__])
    return getattr(value, "__qualname__", type(value).__qualname__)
