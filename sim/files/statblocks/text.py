"""Undoing what a web page or a PDF does to text."""

import re
import unicodedata

_SIGNS = str.maketrans(
    dict.fromkeys("‐‑‒–—―−", "-") | dict.fromkeys("×✕✖", "x") | dict.fromkeys("‘’′", "'") | dict.fromkeys("“”", '"')
)
_BROKEN_WORD = re.compile("\xad ?\n")
_SPACES = re.compile(" +")


def tidy(text: str) -> str:
    r"""Every dash is `-`, times is `x`, ligatures are letters, and nothing unprintable is left but line ends and tabs.

    >>> tidy("Reﬂex\xa0 −1, 19–20/×2 \r\n\tnext")
    'Reflex -1, 19-20/x2\n\tnext'
    """
    text = _BROKEN_WORD.sub("", "\n".join(unicodedata.normalize("NFKC", text).translate(_SIGNS).splitlines()))
    text = text.translate({ord(sign): None for sign in set(text) if not sign.isprintable() and sign not in "\n\t"})
    return "\n".join(line.strip(" ") for line in _SPACES.sub(" ", text).split("\n"))


def one_line(text: str, longest: int = 60) -> str:
    """A name or a few words of a stranger's, fit to show."""
    return " ".join(tidy(text[: 4 * longest]).split())[:longest].rstrip()
