"""The `compiled` decorator: Numba, with a cache that cannot go stale.

Numba notices a change only in the cached function's own file, not in what it calls. So each layer's
cache folder is named after a hash of all compiled source in that layer and in the kernel.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, types
from platformdirs import user_cache_path

PACKAGE = Path(__file__).parent.parent
SIGNS_OF_MACHINE_CODE = (b"@compiled", b"record(", b"llvmlite")

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use, to run without the GIL. It may call its own layer and the kernel."""
    if numba.config.DISABLE_JIT:
        return function
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    dispatcher: Any = numba.njit(**options)(function)
    _widen_integer_arguments(dispatcher)
    if cache_folder(_layer_of(function)) is not None:
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


@cache
def cache_folder(layer: str) -> Path | None:
    """Where a layer's machine code is kept, or None if nowhere is writable."""
    root = Path(os.environ.get("PROJECTL_CACHE") or user_cache_path("projectl"))
    folder = root / f"{layer}-{_source_hash(layer)}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


def is_cached(function: Callable[..., Any]) -> bool:
    """Whether a compiled function can start without a wait for the compiler."""
    folder = cache_folder(_layer_of(function))
    return folder is not None and any(folder.glob(f"*.{function.__name__}-*.nbc"))


def _layer_of(function: Callable[..., Any]) -> str:
    return function.__module__.split(".")[1]


def _source_hash(layer: str) -> str:
    digest = hashlib.sha256(f"{numba.__version__} {sys.version_info[:2]}".encode())
    for name in ("shapes.py", "cards.py"):
        digest.update((PACKAGE / "model" / name).read_bytes())
    for below in sorted({"kernel", layer}):
        for path in sorted((PACKAGE / below).rglob("*.py")):
            source = path.read_bytes()
            if below == "kernel" or any(sign in source for sign in SIGNS_OF_MACHINE_CODE):
                digest.update(source)
    return digest.hexdigest()[:16]


def _widen_integer_arguments(dispatcher: Any) -> None:
    """Otherwise each constant and integer width at a call site compiles its own copy."""
    resolve = dispatcher.get_call_template

    def widened(kind: Any) -> Any:
        kind = types.unliteral(kind)
        return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else kind

    dispatcher.get_call_template = lambda args, named: resolve(tuple(map(widened, args)), named)


class _Locator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], source_file: str) -> None:
        self._function = function
        self._py_file = source_file

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(cache_folder(_layer_of(self._function)))

    def get_source_stamp(self) -> str:
        return "named by the folder"

    def get_disambiguator(self) -> str:
        return str(self._function.__code__.co_firstlineno)


class _Cache(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_Locator]  # noqa: RUF012

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:
            self.disable()  # a full disk costs a recompile, not the work in hand
