"""How inner loops are compiled with Numba, and cached."""

import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

# Compiled code never allocates, so it can do without reference counts, which cost more than the loops' own work.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


def inlined(function: Function) -> Function:
    """Let compiled code call `function`. From Python it stays an ordinary function."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


def compiled(function: Function, *callees: Callable[..., Any]) -> Function:
    """Compile `function` at its first call and keep the result on disk.

    Numba notices a change to the function's own file only, so the cache is named after the source of its whole
    folder, and of the folders of `callees`.
    """
    folders = {Path(inspect.getfile(each)).parent for each in (function, *callees)}
    sources = sorted(path for folder in folders for path in folder.glob("*.py"))
    function.__qualname__ += "_" + hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:12]
    return cast(Function, njit(cache=True, nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function))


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
