"""How inner loops are compiled with Numba, and cached."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from enum import EnumType
from pathlib import Path
from types import CodeType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching, event, registry, serialize
from numba.core.typing.templates import infer_global

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without reference counts, which cost more than the loops' own work.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


class _Helper(registry.CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Sequence[Any], kws: Any) -> Any:
        """Whole numbers are passed as 64 bits, or each mix of widths would be compiled apart."""
        plain = map(numba.types.unliteral, args)
        wide = [numba.int64 if isinstance(each, numba.types.Integer) and each.signed else each for each in plain]
        return super().get_call_template(tuple(wide), kws)


def inlined(function: Function) -> Function:
    """Let compiled code call `function`. From Python it stays an ordinary function."""
    return _as_helper(function, forceinline=True)


def called(function: Function) -> Function:
    """Like `inlined`, but all callers share one copy. A long function with many callers compiles sooner so."""
    return _as_helper(function, forceinline=False)


def _as_helper(function: Function, forceinline: bool) -> Function:
    options = {"nopython": True, "forceinline": forceinline, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    helper = vars(function)["helper"] = _Helper(function, targetoptions=options | _OPTIONS)  # Numba keeps no hold on it
    infer_global(function, numba.types.Dispatcher(helper))
    return function


def compiled(function: Function) -> Function:
    """Compile `function` at its first call, and keep the result on disk until anything that it reads changes."""
    # Closures of one function need different names, on disk and in machine code.
    enclosed = tuple(cell.cell_contents for cell in function.__closure__ or ())
    function.__qualname__ += "_" + _digest(_name(enclosed))[:8]
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # there is no folder to write to, so each run compiles
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Numba's own cache notices a change to one source file only, and trusts whatever it finds on disk.

    Here a file starts with a checksum of its machine code and of all that went into it. So a stale, damaged or
    half-written file is simply compiled again.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError):
            checksum, _, code = self._file(signature).read_bytes().partition(b"\n")
            if checksum == self._checksum(signature, context.codegen(), code):
                return self._impl.rebuild(context, pickle.loads(code))
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        if self._impl.check_cachable(result):
            code = serialize.dumps(self._impl.reduce(result))
            with suppress(OSError):
                self._impl.locator.ensure_cache_path()
                self._file(signature).write_bytes(self._checksum(signature, result.codegen, code) + b"\n" + code)

    def _file(self, signature: Any) -> Path:
        types = _digest(list(map(str, signature)))[:8]
        return Path(self.cache_path, f"{self._impl.filename_base}.{types}.nbc")

    def _checksum(self, signature: Any, codegen: Any, code: bytes) -> bytes:
        tools = (sys.version, numba.__version__, np.__version__, codegen.magic_tuple(), _OPTIONS)
        return _digest([tools, _digest(code), *_inputs((self._py_func, *signature), set())]).encode()


def _inputs(value: Any, seen: set[Any], names: tuple[str, ...] = ()) -> Iterator[Any]:
    """All that compiled code can learn from a value. Of a module it can read only the attributes in `names`."""
    value = getattr(value, "py_func", value)
    yield _name(value)
    if isinstance(value, tuple | numba.types.BaseTuple):
        yield from _inputs(getattr(value, "instance_class", type(value)), seen)
        for item in value:
            yield from _inputs(item, seen, names)
    elif isinstance(value, numba.types.EnumMember):
        yield from _inputs(value.instance_class, seen)
    elif isinstance(value, np.ndarray):
        yield value.dtype, value.shape, _digest(value.tobytes())
    elif isinstance(value, type):
        members = [(each.name, each.value) for each in cast(Any, value)] if isinstance(value, EnumType) else None
        yield members, getattr(value, "_fields", None), getattr(value, "_field_defaults", None)
    elif _is_ours(value) and (value, names * inspect.ismodule(value)) not in seen:
        seen.add((value, names * inspect.ismodule(value)))
        if inspect.ismodule(value):
            yield from _inputs(tuple(vars(value).get(name) for name in names), seen, names)
            return
        codes = list(_codes(value.__code__))
        names = tuple(name for code in codes for name in code.co_names)
        yield names, [(code.co_code, list(map(_name, code.co_consts))) for code in codes]
        enclosed = (cell.cell_contents for cell in value.__closure__ or ())
        yield from _inputs((value.__defaults__, *enclosed, *map(value.__globals__.get, names)), seen, names)


def _is_ours(value: Any) -> bool:
    """Whether it is a function or module that can change without a new version of Python, NumPy or Numba."""
    home = value.__name__ if inspect.ismodule(value) else value.__module__ if inspect.isfunction(value) else "builtins"
    return home.partition(".")[0] not in {"numpy", "numba", *sys.stdlib_module_names}


def _codes(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _codes(constant)


def _name(value: Any) -> str:
    """A constant's value, or else a name. It is the same in every process, unlike `repr`, which may hold an address."""
    if isinstance(value, int | float | complex | str | bytes | np.generic | np.dtype | numba.types.Type):
        return repr(value)
    if isinstance(value, tuple | frozenset):
        return repr((sorted if isinstance(value, frozenset) else list)(map(_name, value)))
    return f"{getattr(value, '__module__', '')}.{getattr(value, '__name__', type(value).__name__)}"


def _digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else repr(value).encode()).hexdigest()


def on_first_compile(tell: Callable[[], None]) -> None:
    """Call `tell` once, if this process has to compile, so that the wait can be explained."""
    untold = [tell]

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if untold:
                untold.pop()()

        def on_end(self, _: object) -> None:
            pass

    event.register("numba:compile", Listener())
