"""The decorators that every Numba kernel uses, and the array types that kernels see."""

import functools
import hashlib
import operator
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Bytes = NDArray[np.int8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]

_Function = TypeVar("_Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent


def kernel(function: _Function) -> _Function:
    """Compile a function, release the GIL while it runs, and keep the machine code on disk."""
    return _compile(function)


def leaf(function: _Function) -> _Function:
    """A kernel that creates no array and returns none, and so can do without reference counts.

    Counting references to the arrays passed to a small function takes longer than its work.
    A leaf may call only other leaves.
    """
    return _compile(function, _nrt=False)


def inline(function: _Function) -> _Function:
    """A leaf that is small and hot enough to be copied into its callers."""
    return _compile(function, _nrt=False, forceinline=True)


def _compile(function: _Function, **options: bool) -> _Function:
    return function if numba.config.DISABLE_JIT else cast(_Function, _Kernel(function, options))


class _Kernel:
    """A function as Python calls it, from the cache, and as other kernels call it.

    Half of Numba's time goes into the wrappers that let Python call a function, and few kernels need one.
    """

    def __init__(self, function: Callable[..., Any], options: dict[str, bool]) -> None:
        functools.update_wrapper(self, function)
        # Reassociation lets sums use vector instructions; infinities keep their meaning.
        fastmath = {"reassoc", "contract", "arcp", "nsz"}
        self._jit = functools.partial(
            numba.njit,
            function,
            nogil=True,
            error_model="numpy",
            fastmath=fastmath,
            no_cfunc_wrapper=True,
            **options,
        )

    # As a property, so that no Python frame stands between the caller and Numba.
    __call__ = property(operator.attrgetter("_from_python"))

    @functools.cached_property
    def _from_python(self) -> Any:
        dispatcher = self._jit()
        dispatcher._cache = _ImportAwareCache(dispatcher.py_func)
        return dispatcher

    @functools.cached_property
    def _numba_type_(self) -> Any:
        dispatcher = self._jit(no_cpython_wrapper=True)
        resolve = dispatcher.get_call_template
        dispatcher.get_call_template = lambda arguments, keywords: resolve(
            tuple(map(_general, arguments)), keywords
        )
        # The type holds its dispatcher only weakly.
        self._from_kernels = dispatcher
        return numba.typeof(dispatcher)


def _general(argument: Any) -> Any:
    """Numba would compile a function anew for each constant and width of integer that a kernel passes."""
    types = numba.types
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) and argument.signed else argument


class _MachineCode(CompileResultCacheImpl):  # type: ignore[misc]
    """Stores only what it takes to run a kernel, since no other kernel is ever linked with a cached one."""

    def reduce(self, compiled: Any) -> tuple[Any, ...]:
        (name, kind, (code, _)), *calling, _, initialisers, environments = super().reduce(compiled)
        # Numba looks for the entry point's name in the bitcode, and would keep all the rest in memory.
        stub = f'define void @"{compiled.fndesc.llvm_cpython_wrapper_name}"() {{ ret void }}'
        library = name, kind, (code, llvm.parse_assembly(stub).as_bitcode())
        # Each callee's environment imports its module, and most hold nothing.
        return library, *calling, "", initialisers, tuple(each for each in environments if each.consts)


class _ImportAwareCache(FunctionCache):  # type: ignore[misc]
    """Numba notices changes to a kernel's own file only, and would keep stale copies of its callees."""

    _impl_class = _MachineCode

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # In the name too, since an index from other sources may name classes that no longer exist.
        digest = _digest_with_imports(function.__module__)
        self._cache_file = IndexDataCacheFile(
            self._cache_path, f"{self._impl.filename_base}.{digest}", digest
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba's own would first import all that a compilation needs, and SciPy if it is there."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@functools.cache
def _digest_with_imports(module: str) -> str:
    sources: dict[str, str] = {}
    pending = [module]
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name] = _source(name)
            lines = sources[name].splitlines()
            pending += [line.split()[1] for line in lines if line.startswith("from reibun.")]
    return hashlib.sha256("".join(sources[name] for name in sorted(sources)).encode()).hexdigest()[:16]


@functools.cache
def _source(module: str) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    return (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
