"""What users get wrong, and how to tell them."""

import difflib
from collections.abc import Iterable, Mapping

MISSED_EXPECTATION, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141  # a command's exit statuses


class BadInput(ValueError):
    """Input that cannot be used. The message names the place and the cause, and is shown as it is."""


class UnreadableRoute(BadInput):
    """Text that is not a route."""


class IllegalRoute(BadInput):
    """A route that the rules do not allow."""


class MissingRoll(BadInput):
    """The dice typed in do not go far enough. `purpose` and `dice` name the next roll, and `chances` has its values."""

    def __init__(self, place: int, purpose: str, dice: str, chances: Mapping[int, float]) -> None:
        super().__init__(f"rolls: roll {place} is missing: {purpose} ({dice})")
        self.purpose, self.dice, self.chances = purpose, dice, chances
        self.low, self.high = min(chances), max(chances)


class SearchFault(RuntimeError):
    """The search and the exact figures disagree. This is a fault in tumblegrid, and never an answer."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """The way out of a misspelling: the nearest known name, or else all of them.

    >>> suggest("tumbel", ["tumble", "vault"])
    "did you mean 'tumble'?"
    """
    by_folded = {name.casefold(): name for name in known}
    if nearest := difflib.get_close_matches(typed.casefold(), by_folded, n=1):
        return f"did you mean {by_folded[nearest[0]]!r}?"
    return f"choose from {', '.join(by_folded.values())}" if by_folded else "there are none"
