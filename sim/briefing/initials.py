"""The letters that stand for creatures on a map. No two creatures get the same."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, zip_longest
from string import ascii_uppercase

from rich.cells import cell_len


def _shortenings(name: str) -> list[str]:
    """From the shortest on."""
    first, *rest = name.split()
    last = rest[-1] if rest else ""
    head, tail = first[0].upper(), last[-3:] if last.isdigit() else last[:1].upper()
    return [head + tail, *(head + letter.lower() + tail for letter in first[1:] if letter.isalnum())]


@lru_cache(maxsize=16)
def initials(names: tuple[str, ...]) -> dict[str, str]:
    """For tokens, by name.

    >>> list(initials(("Lidda", "Orc", "Ogre", "Orc 2", "Orc Chief")).values())
    ['L', 'Or', 'Og', 'O2', 'OC']
    >>> list(initials(("Orc 1", "Ogre 1", "Goblin", "Golem")).values())
    ['Or1', 'Og1', 'Gb', 'Gl']
    """
    found: dict[str, str] = {}
    for choices in zip_longest(*map(_shortenings, names)):
        asked = {name: letters for name, letters in zip(names, choices, strict=True) if letters and name not in found}
        wanted = Counter([*asked.values(), *found.values()])
        found |= {name: letters for name, letters in asked.items() if wanted[letters] == 1}
    numbers, taken = count(1), set(found.values())
    for name in [name for name in names if name not in found]:
        found[name] = next(letters for number in numbers if (letters := f"{name[0].upper()}{number}") not in taken)
    return {name: found[name] for name in names}


def _fits_a_cell(letter: str) -> bool:
    return letter.isalpha() and cell_len(letter) == len(letter) == 1


def single_letters(names: Sequence[str]) -> dict[str, str]:
    """For a map in text, by name: its initial if that is free, or else another of its letters, or else any.

    >>> list(single_letters(["Orc 1", "Ogre", "Orc 2", "Goblin"]).values())
    ['O', 'R', 'C', 'G']
    """
    owners: dict[str, str] = {}
    for name in names:
        if _fits_a_cell(letter := name[0].upper()):
            owners.setdefault(letter, name)
    spare = chain(ascii_uppercase, (letter for letter in map(chr, range(0xC0, 0x530)) if letter.isupper()))
    placed = set(owners.values())
    for name in (name for name in names if name not in placed):
        free = (letter for letter in chain(name.upper(), spare) if _fits_a_cell(letter) and letter not in owners)
        owners[next(free, name)] = name
    letters = {name: letter if _fits_a_cell(letter) else "?" for letter, name in owners.items()}
    return {name: letters[name] for name in names}
