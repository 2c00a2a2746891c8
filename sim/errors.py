"""What users get wrong, and how to tell them."""

import difflib
from collections.abc import Iterable

MISSED_EXPECTATION, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141  # a command's exit statuses


class BadInput(ValueError):
    """Input that cannot be used. The message names the place and the cause, and is shown as it is."""


class UnreadableRoute(BadInput):
    """Text that is not a route."""


class IllegalRoute(BadInput):
    """A route that the rules do not allow."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """The way out of a misspelling: the nearest known name, or else all of them.

    >>> suggest("tumbel", ["tumble", "vault"])
    "did you mean 'tumble'?"
    """
    by_folded = {name.casefold(): name for name in known}
    if nearest := difflib.get_close_matches(typed.casefold(), by_folded, n=1):
        return f"did you mean {by_folded[nearest[0]]!r}?"
    return f"choose from {', '.join(by_folded.values())}" if by_folded else "there are none"
