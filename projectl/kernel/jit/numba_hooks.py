"""Every use of Numba's private parts. Importing this fails if one of them is missing.

Left alone, Numba gives each function a wrapper for Python, and optimises it and generates its
machine code together with all that it calls. A function ten calls deep is so compiled ten times.
Here a function is a *part* when compiled code calls it, and stops at LLVM bitcode. Only an *entry*,
which Python calls, is optimised with its parts and becomes machine code.
"""

import functools
import gc
import itertools
import pickle
import secrets
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import llvmlite.binding as llvm
from numba.core import bytecode, codegen, compiler, serialize, sigutils, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.runtime import _nrt_python  # type: ignore[attr-defined]

from projectl.kernel.jit import cache

attrgetter("get_call_template", "_numba_type_", "compile", "enable_caching")(CPUDispatcher)
attrgetter("_reduce", "_rebuild")(compiler.CompileResult)
attrgetter("_function_pass_manager")(codegen.JITCPUCodegen)
attrgetter("c_helpers")(_nrt_python)
attrgetter("_unique_ids")(bytecode.FunctionIdentity)
attrgetter("_optimize_final_module", "_finalize_final_module", "_finalize_dynamic_globals")(
    codegen.JITCodeLibrary
)

# Symbols are told apart by a counter, and parts from different processes are linked together.
bytecode.FunctionIdentity._unique_ids = itertools.count(secrets.randbits(48))
# Numba writes a record's type out afresh for most instructions, and ours are large.
types.Record.__repr__ = functools.cache(types.Record.__repr__)  # type: ignore[method-assign]


def dispatcher_for(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    return _Entry(function, {**options, "nopython": True, "no_cfunc_wrapper": True})


class _Entry(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        self._part = _Part(function, options)
        super().__init__(function, targetoptions=options, pipeline_class=_EntryCompiler)
        self._cache = _EntryCache(function)

    @property
    def _numba_type_(self) -> Any:
        """What compiled code sees in place of this object."""
        return types.Dispatcher(self._part)

    def compile(self, sig: Any) -> Any:
        with global_compiler_lock, cache.turn_to_compile(self._cache.path(sig)):
            return super().compile(sig)

    def __reduce__(self) -> Any:
        return self.py_func.__qualname__


class _Part(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        options = {**options, "no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_PartCompiler)
        self._cache = _PartCache(function)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Otherwise each constant and integer width at a call site compiles its own copy."""
        return super().get_call_template(tuple(map(_widened, args)), kws)


def _widened(kind: Any) -> Any:
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer | types.IntEnumMember) else kind


class _EntryCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _Program(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        thresholds = gc.get_threshold()
        gc.set_threshold(100_000)  # collecting as often as usual adds a tenth to the time
        try:
            return super().compile_extra(func)
        finally:
            gc.set_threshold(*thresholds)


class _PartCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        context = self.state.targetctx
        self.state.flags.no_compile = True
        self.state.library = _Bitcode(context.codegen(), func.__qualname__)
        result = super().compile_extra(func)._replace(entry_point=_handle())
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


def _handle() -> Any:
    """Numba knows compiled code by its entry point. Any unique built-in will do for a part's."""
    return object().__sizeof__


class _Program(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        # Once LLVM knows that it sees every caller of a part, it can fit the part to them.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:
                function.linkage = llvm.Linkage.internal
        super()._optimize_final_module()
        # The loader would hand these fitted copies to anybody's code that has the plain ones too.
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.internal:
                function.name = f"fitted.{function.name}"


class _Bitcode(codegen.JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _EntryCache:
    """Stands in for Numba's cache, which notices changes only in a function's own file."""

    suffix = cache.ENTRY
    cache_path = None

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def path(self, sig: Any) -> Any:
        arguments, _ = sigutils.normalize_signature(sig)
        return cache.path_of(self.function, _described(arguments), self.suffix)

    def load_overload(self, sig: Any, context: Any) -> Any:
        content = cache.read(self.path(sig))
        return content and self.rebuild(context, *pickle.loads(content))

    def save_overload(self, sig: Any, result: Any) -> None:
        if not result.library.has_dynamic_globals:  # addresses that hold in this process alone
            cache.write(self.path(sig), serialize.dumps(self.reduce(result)))

    def reduce(self, result: Any) -> tuple[Any, ...]:
        return result._replace(type_annotation=None)._reduce()

    def rebuild(self, context: Any, *stored: Any) -> Any:
        _, _, (_, bitcode) = stored[0]
        if not _can_link(llvm.parse_bitcode(bitcode)):
            context.refresh()
        return compiler.CompileResult._rebuild(context, *stored)


def _can_link(module: Any) -> bool:
    """Whether the code can run without Numba's compiler, which takes 60 MB and 0.5 s to set up."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)
    return all(
        symbol.name.startswith("llvm.") or llvm.address_of_symbol(symbol.name)
        for symbol in (*module.functions, *module.global_variables)
        if symbol.is_declaration
    )


class _PartCache(_EntryCache):
    suffix = cache.PART

    def reduce(self, result: Any) -> tuple[Any, ...]:
        result.fndesc.typemap = result.fndesc.calltypes = None
        return result.library.serialize_using_bitcode()[2], result.fndesc, result.signature

    def rebuild(self, context: Any, *stored: Any) -> Any:
        bitcode, description, signature = stored
        library = _Bitcode(context.codegen(), description.qualname)
        library._final_module = llvm.parse_bitcode(bitcode)
        library._finalize_final_module()
        return compiler.compile_result(
            typing_context=context.typing_context,
            target_context=context,
            entry_point=_handle(),
            library=library,
            fndesc=description,
            signature=signature,
            objectmode=False,
            lifted=(),
        )


def _described(kinds: Any) -> str:
    """A type's name says all about its layout, except for the fields of a named tuple."""
    return " ".join(
        f"({getattr(kind, 'fields', '')} {_described(kind)})"
        if isinstance(kind, types.BaseTuple)
        else str(kind)
        for kind in kinds
    )
