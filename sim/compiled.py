"""How inner loops are compiled with Numba, and cached."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without reference counts, which cost more than the loops' own work.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Let compiled code call `function`. From Python it stays an ordinary function."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled(function: Function) -> Function:
    """Compile `function` at its first call and keep the result on disk.

    Numba notices a change to the function's own file only, so the cache is named after all that it is built from.
    """
    ingredients = "".join(sorted(_ingredients(function, set())))
    function.__qualname__ += "_" + hashlib.sha256(ingredients.encode()).hexdigest()[:12]
    dispatcher = njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # there is no folder to write to, so each run compiles
        dispatcher.enable_caching()
    return cast(Function, dispatcher)


def _ingredients(function: Callable[..., Any], found: set[str]) -> set[str]:
    """The code of a function and of all that it calls, and the constants that they read."""
    code = function.__code__
    summary = repr((function.__module__, function.__name__, code.co_code, code.co_consts, code.co_names))
    if summary not in found:
        found.add(summary)
        used = [(name, function.__globals__.get(name)) for name in code.co_names]
        used += [("", cell.cell_contents) for cell in function.__closure__ or ()]
        for name, value in used:
            if inspect.isfunction(value):
                _ingredients(value, found)
            elif isinstance(value, int | float | tuple | np.generic | np.ndarray):
                found.add(f"{name}={value!r}")
    return found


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
