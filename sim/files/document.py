"""A TOML file as plain data."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.errors import BadInput
from sim.files.limits import LARGEST_TOML_FILE
from sim.files.lines import STRING, Outline
from sim.files.reading import read_text
from sim.model.values import plain_key

# tomllib takes time and memory that grow with the square of a dotted key's length, and Python cannot print any number.
_ENDLESS = re.compile(r"(?:\.[\w \t-]++){16}|\b0[xob]\w{100}")


@dataclass(frozen=True)
class Document:
    """To try other values, copy `data`, change it and use `dataclasses.replace`."""

    data: dict[str, Any]
    path: Path  # names it in messages; the files that it names lie beside this
    text: str = ""  # from which messages take their line numbers

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls.parse(read_text(path, LARGEST_TOML_FILE), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> "Document":
        try:
            if not _ENDLESS.search(re.sub(f"{STRING}|#.*", "text", text)):
                return cls(tomllib.loads(text), path, text)
        except tomllib.TOMLDecodeError as error:
            raise BadInput(_syntax_message(str(error), text, path)) from None
        except (RecursionError, ValueError):
            pass
        raise BadInput(f"{path}: a value is nested too deeply, or a number is too long")

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.text)

    def spelling(self, key: str) -> str | None:
        """How the file spells a top-level key, if it has it."""
        return next((typed for typed in self.data if plain_key(typed) == key), None)

    def get(self, key: str, default: Any = None) -> Any:
        """The value of a top-level key, however it is spelled."""
        return self.data.get(self.spelling(key) or key, default)

    def __contains__(self, key: str) -> bool:
        return self.spelling(key) is not None


def _syntax_message(complaint: str, text: str, path: Path) -> str:
    """It quotes nothing, for a stranger's scenario may have named this file."""
    complaint = re.sub(r"\(['\"].*['\"],?\)|(?<=table key ).*(?= \(at)", "this", complaint)
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", complaint)
    if not found:
        return f"{path}, last line: this is not TOML: {complaint}; is a quote or a bracket left open?"
    cause, line, column = found[1], int(found[2]), found[3]
    return f"{path}, line {line}, column {column}: this is not TOML: {cause}{_advice(cause, text, line)}"


def _advice(cause: str, text: str, line: int) -> str:
    typed = text.split("\n")[line - 1]
    if re.search("\r.", typed):
        return "; its lines end in bare carriage returns, so save it with Unix or Windows line ends"
    if re.search(r"[^\S \t\r]", typed):
        return "; the line has a non-breaking or other special space, so type its spaces again"
    if typed.startswith("```"):
        return "; delete the ``` lines that came with a pasted example"
    if re.search("[“”‘’]", typed):
        return '; use straight quotes ("), not curly ones'
    if "overwrite" in cause or "twice" in cause:
        return "; a key is given twice, or a [[header]] is missing above it"
    if "\\" in typed:
        return "; put text that holds a backslash between single quotes"
    if "=" not in typed:
        return '; write each setting as key = "value"'
    return '; text goes between quotes, as in damage = "2d6+4", and so does a key such as "C3:F7" or "~"'
