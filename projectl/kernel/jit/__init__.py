"""The `compiled` decorator: Numba, with a cache that cannot go stale and that repairs itself."""

import warnings
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from projectl.kernel.jit import cache

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy"}

try:
    from projectl.kernel.jit.numba_hooks import dispatcher_for
except (ImportError, AttributeError) as missing:
    warnings.warn(
        f"projectl cannot keep compiled code with Numba {numba.__version__} ({missing}), "
        "so it compiles at every start. Install the Numba version that projectl asks for.",
        stacklevel=1,
    )

    def dispatcher_for(function: Callable[..., Any], options: dict[str, Any]) -> Any:
        return numba.njit(**options)(function)


def compiled(function: Function) -> Function:
    """Compile on first use, to run without the GIL."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, dispatcher_for(function, OPTIONS))


def is_cached(function: Any) -> bool:
    """Whether Python can call a compiled function without a wait for the compiler."""
    if numba.config.DISABLE_JIT:
        return True
    return bool(function.signatures) or cache.holds(function.py_func)
