"""Printing. Text is never read as markup or as terminal codes, so users' names stay as they are."""

import json
import re
import sys
from collections.abc import Iterable
from typing import Any

from rich.console import Console, RenderableType
from rich.text import Text

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def plain(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def say(*lines: RenderableType) -> None:
    """Print each on a line of its own. Lines are wrapped only for a terminal, so that a route can be piped whole."""
    screen = console()
    for line in lines:
        wraps_itself = screen.is_terminal or not isinstance(line, str | Text)
        screen.print(plain(line) if isinstance(line, str) else line, soft_wrap=not wraps_itself)


def warn(lines: Iterable[str]) -> None:
    """Notes that must stay out of the answer, which may be JSON."""
    for line in lines:
        print(plain(line), file=sys.stderr)


def print_json(answer: Any) -> None:
    print(json.dumps(answer))


def explain_compiling() -> None:
    """Call before a search, so that the first one's wait has a reason."""
    from sim.compiled import on_first_compile

    on_first_compile(lambda: warn(["Compiling the search. This takes some seconds, once."]))
