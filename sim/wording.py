"""How counts, lists and the place of an error are put in a sentence."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sim.errors import BadInput


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "door"), counted(1200, "wall")
    ('1 door', '1,200 walls')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def joined(items: Iterable[object], joint: str = "and", most: int = 8) -> str:
    """
    >>> joined("a"), joined("abc", "or"), joined("abcde", most=3)
    ('a', 'a, b or c', 'a, b and 3 more')
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} more"]
    return f" {joint} ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def sentence(text: str) -> str:
    """With a capital first letter. Unlike `capitalize`, it leaves names as they are."""
    return text[:1].upper() + text[1:]


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Put the name of a file or an option before an error that does not know it."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{place}: {error}") from None
